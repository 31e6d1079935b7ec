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
