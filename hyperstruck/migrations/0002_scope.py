from django.db import migrations

# Both run with the caller's own rights, and what they set ends with the transaction.
ENTER_SCOPE = """
CREATE FUNCTION enter_scope(organization uuid, agents uuid[], end_user text, purpose text) RETURNS void
LANGUAGE plpgsql AS $$ BEGIN
    PERFORM set_config('rls.organization', organization::text, true), set_config('rls.agents', agents::text, true),
            set_config('rls.end_user', end_user, true), set_config('rls.purpose', purpose, true),
            -- Under these policies, planning a statement takes longer than running it.
            set_config('plan_cache_mode', 'force_generic_plan', true);
END $$
"""

# Agents are under row-level security too, so a key's organization must be in scope before its agent
# can be found. Here that takes one round trip and not three.
ENTER_SCOPE_BY_KEY = """
CREATE FUNCTION enter_scope_by_key(hash text, agent_name text, agent uuid, end_user text, purpose text)
RETURNS TABLE (key_id uuid, label text, scopes text[], is_for_all_agents boolean, organization uuid, agents uuid[])
LANGUAGE plpgsql AS $$
DECLARE
    api_key hyperstruck_apikey;
BEGIN
    SELECT * INTO api_key FROM hyperstruck_apikey WHERE token_hash = hash AND revoked_at IS NULL;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    PERFORM set_config('rls.organization', api_key.organization_id::text, true);
    agents := ARRAY(
        SELECT id FROM hyperstruck_agent
        WHERE organization_id = api_key.organization_id AND id = COALESCE(api_key.agent_id, id)
          AND id = COALESCE(agent, id) AND name = COALESCE(agent_name, name));
    PERFORM enter_scope(api_key.organization_id, agents, end_user, purpose);
    RETURN QUERY SELECT api_key.id, api_key.label::text, api_key.scopes::text[], api_key.agent_id IS NULL,
                        api_key.organization_id, agents;
END $$
"""


class Migration(migrations.Migration):
    dependencies = [("hyperstruck", "0001_initial")]

    operations = [
        migrations.RunSQL([ENTER_SCOPE], "DROP FUNCTION enter_scope"),
        migrations.RunSQL([ENTER_SCOPE_BY_KEY], "DROP FUNCTION enter_scope_by_key"),
    ]
