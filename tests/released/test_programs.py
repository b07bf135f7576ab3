"""Lines that a program could give to 1.0 or 2.0, which must give the values that they gave."""


def test_an_attacks_terms_keep_their_order(a5e):
    a5e.play("""
        character set Tor --attack 'club +4 d8'
        character set Mira --ac 12
        circumstance add luck --on attacks --mod +2
        condition add Tor poisoned
        condition add Mira prone""")
    terms = a5e("attack Tor Mira --total 3")["results"][0]["terms"]
    kinds = ["proficiency", "disadvantage", "armour", "advantage", "modifier"]
    assert [term["kind"] for term in terms] == kinds
