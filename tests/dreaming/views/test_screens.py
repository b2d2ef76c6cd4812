from dreaming.models import Ruling
from tests.dreaming.entities.lookups import entity, live_titles


def test_an_editor_renames_merges_and_splits(library, dream, browse, editor):
    dream()
    client, redis, celery = browse(editor), entity("Redis"), entity("Celery")
    at_redis = f"/p/{redis.pk}/entity"
    assert at_redis in client.get(redis.get_absolute_url()).text

    refused = client.post(at_redis, {"title": "Celery"})
    assert (refused.status_code, "Merge the two" in refused.text) == (400, True)

    client.post(at_redis, {"title": "<b>Store</b>"})
    client.post(f"/p/{celery.pk}/entity", {"into": redis.pk})
    assert live_titles() == ["<b>Store</b>"]
    assert "<b>Store" not in client.get(at_redis).text

    client.post(at_redis, {"split": "Celery"})
    assert live_titles() == ["<b>Store</b>", "Celery"]
    assert client.get(f"/p/{library[0].pk}/entity").status_code == 404


def test_a_maintainer_steers_and_a_reader_only_looks(space, browse, maintainer, reader):
    client, at = browse(maintainer), f"/s/{space.slug}/entities"

    client.post(f"{at}/brief", {"brief": "Refunds matter <most>."})
    client.post(f"{at}/rulings", {"name": "Lunch", "kind": "ban"})
    refused = client.post(f"{at}/rulings", {"name": "?!", "kind": "pin"})

    assert (refused.status_code, "letter or digit" in refused.text) == (400, True)
    seen = browse(reader).get(f"{at}/steering").text
    assert "Refunds matter &lt;most&gt;." in seen
    assert "Lunch" in seen
    assert "Take back" not in seen
    assert browse(reader).post(f"{at}/brief", {"brief": ""}).status_code == 403
    assert space.jobs.filter(kind="dream", state="queued").count() == 1

    client.post(f"{at}/rulings", {"withdraw": Ruling.objects.get().pk})
    assert not Ruling.objects.exists()


def test_a_page_links_an_entity_once_a_dream_has_written_it(library, dream, browse, reader):
    client, queues = browse(reader), library[1]
    assert "entity-link" not in client.get(queues.get_absolute_url()).text

    dream()

    link = f'<a class="entity-link" href="{entity("Redis").get_absolute_url()}"'
    assert link in client.get(queues.get_absolute_url()).text
    assert link not in client.get(entity("Redis").get_absolute_url()).text
