import re


def test_each_neighbour_is_drawn_once_and_the_rest_are_listed(browse, reader, make_page):
    make_page("Source", "The fact.")
    make_page("Old")
    hub = make_page("Hub", 'Supersedes: [[Old]]\n\n[[Old]] So.[^1]\n\n[^1]: [[Source]] "fact"')
    for number in range(14):
        make_page(f"Spoke {number}", "[[Hub]]")

    html = browse(reader).get(f"/p/{hub.pk}/neighbourhood").text

    typed = re.findall(r'clipped">(\w+)</span><small><span class="typed">(\w+)', html)
    assert typed == [("Old", "supersedes"), ("Source", "cites")]
    assert (html.count("<path"), "2 more lead here" in html) == (12 + 2, True)
