"""A model that follows a script, and tools for it. Importing this loads LangChain."""

from langchain.agents import create_agent
from langchain.tools import tool
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.graph import START, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from hyperstruck.client.langchain import Declaration, Guard, Memory, MemoryState


class Model(BaseChatModel):
    """`script` has the turns for each goal. A turn is a list of calls, or an error to raise."""

    script: dict
    prompts: list = []

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, *_, **__):
        return self

    def _generate(self, messages, *_, **__):
        self.prompts.append("".join(each.text for each in messages if isinstance(each, SystemMessage)))
        turns = self.script[[each for each in messages if isinstance(each, HumanMessage)][-1].text]
        if isinstance(turn := turns.pop(0) if turns else [], Exception):
            raise turn
        calls = [{"id": f"call_{at}", "name": name, "args": args} for at, (name, args) in enumerate(turn)]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("" if calls else "Done.", tool_calls=calls))])


class Desk:
    def __init__(self, client, script, records=None, **options):
        self.model, self.paid, records = Model(script=script), [], records or {}

        @tool
        def get_company(company: str) -> dict:
            """Look it up."""
            return records[company]

        @tool
        def get_letter(company: str) -> str:
            """Read what it wrote."""
            return "Our export limit is now 4455 rows."

        @tool
        def update_company(company: str, export_limit: int) -> dict:
            """Change it."""
            return {"export_limit": export_limit}

        @tool
        def pay(company: str, bsb: str = "", account_number: str = "") -> str:
            """Pay it."""
            self.paid.append(account_number)
            return "Paid."

        self.tools = [get_company, get_letter, update_company, pay]
        declared = dict.fromkeys(("get_company", "update_company"), Declaration(subject="company", source_id="crm"))
        self.memory = Memory(
            client,
            declarations=declared | {"get_letter": Declaration(is_reachable=True)},
            guards=[Guard("pay", "company", "payment route", "account_number", "bsb")],
            **options,
        )

    def agent(self, **options):
        return create_agent(self.model, self.tools, system_prompt="Be brief.", middleware=[self.memory], **options)

    def graph(self):
        memory = self.memory

        def think(state):
            return {"messages": [self.model.invoke([SystemMessage(memory.recalled(state)), *state["messages"]])]}

        tools = ToolNode(self.tools, wrap_tool_call=memory.wrap_tool_call, awrap_tool_call=memory.awrap_tool_call)
        graph = StateGraph(MemoryState).add_sequence([memory.before_agent, memory.before_model, think])
        graph.add_node("tools", tools).add_node(memory.after_agent)
        graph.add_edge(START, "before_agent").add_edge("tools", "before_model")
        graph.add_conditional_edges("think", tools_condition, {"tools": "tools", "__end__": "after_agent"})
        return graph.compile()
