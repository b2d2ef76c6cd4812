import pytest
from django.db import connection, transaction

from kb.table_statistics import analyse_grown_tables


@pytest.fixture
def cursor(transactional_db):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE grown (n int) WITH (autovacuum_enabled = false)")
        yield cursor
        cursor.execute("DROP TABLE grown")


def test_a_table_is_analysed_once_it_has_doubled_and_never_in_a_transaction(cursor):
    def rows_known_after_adding(count):
        cursor.execute("INSERT INTO grown SELECT generate_series(1, %s)", [count])
        analyse_grown_tables()
        cursor.execute("SELECT reltuples FROM pg_class WHERE relname = 'grown'")
        return cursor.fetchone()[0]

    with transaction.atomic():
        assert rows_known_after_adding(20_000) == -1
    assert rows_known_after_adding(0) == 20_000
    assert rows_known_after_adding(20_000) == 20_000
    assert rows_known_after_adding(20_000) == 60_000
