from cardkeep.context.preview import preview


def test_a_memory_comes_up_by_meaning_alone_and_chatter_brings_up_none(keeper, switched_on, ready):
    keeper.agent(project="trips").save(title="Seasickness", content="I get nauseous on boats.")
    keeper.set(briefing_bytes=0)
    ready()

    def reminded(message, project="trips"):
        return preview(keeper.manager, str(keeper.checkout(project)), message).reminders

    assert [r.description for r in reminded("Will the ferry make me feel ill?")] == [
        "I get nauseous on boats."
    ]
    assert reminded("Will the ferry make me feel ill?", "other") == []
    assert reminded("Where do I charge my car?") == []  # That is in an own note.
    assert reminded("What is the capital of Peru?") == []


def test_a_preview_waits_for_the_model(keeper, agent, model):
    agent.save(title="Seasickness", content="I get nauseous on boats.")
    keeper.set(semantic_search=True, semantic_model=str(model))
    keeper.restart()
    (reminder,) = preview(keeper.manager, message="Will the ferry make me feel ill?").reminders
    assert reminder.path.endswith("Seasickness.md")
