from django.db import migrations

# It runs with the caller's own rights. The question is prepared, since planning it takes longer than running it.
ASK_EACH_ORGANIZATION = """
CREATE FUNCTION ask_each_organization(organizations uuid[], purpose text, question text, moment timestamptz)
RETURNS TABLE (organization uuid, agents uuid[]) LANGUAGE plpgsql AS $$
DECLARE
    prepared text := 'asked_' || md5(question);
BEGIN
    IF NOT EXISTS (SELECT FROM pg_prepared_statements WHERE name = prepared) THEN
        EXECUTE format('PREPARE %I (uuid, uuid[], timestamptz) AS %s', prepared, question);
    END IF;
    FOREACH organization IN ARRAY organizations LOOP
        PERFORM set_config('rls.organization', organization::text, true);
        agents := ARRAY(SELECT id FROM hyperstruck_agent WHERE organization_id = organization);
        PERFORM enter_scope(organization, agents, '', purpose);
        EXECUTE format('EXECUTE %I (%L, %L, %L)', prepared, organization, agents, moment) INTO agents;
        IF agents IS NOT NULL THEN
            RETURN NEXT;
        END IF;
    END LOOP;
END $$
"""


class Migration(migrations.Migration):
    dependencies = [("hyperstruck", "0002_scope")]

    operations = [migrations.RunSQL([ASK_EACH_ORGANIZATION], "DROP FUNCTION ask_each_organization")]
