from burr_md.cards import links as linking
from burr_md.cli.options import AsJson, CardArgument, Global, store_for_hit
from burr_md.cli.terminal import paint, safe, say_json, short_path, show
from burr_md.text.wording import count, one_line


def links(card: CardArgument, home: Global = False, as_json: AsJson = False) -> None:
    """Show what a card links to, and what links to it."""
    found = linking.links(store_for_hit(card, home), card)
    if as_json:
        say_json({"links": list(map(vars, found.links)), "backlinks": list(map(vars, found.backlinks))})
        return
    lines = [paint(count(len(found.links), "link"), "bold")]
    lines += [
        f"  {paint(f'{link.line}:', 'dim')} {safe(link.target)} → {_destination(link)}"
        for link in found.links
    ]
    lines += [paint(count(len(found.backlinks), "backlink"), "bold")]
    for link in found.backlinks:
        place = paint(f"{short_path(link.path)}:{link.line}", "dim")
        lines.append(f"  {paint(f'[{link.id}]', 'cyan')} {safe(one_line(link.title))}  {place}")
    show("\n".join(lines))


def _destination(link: linking.Outlink) -> str:
    if link.id:
        return f"{paint(f'[{link.id}]', 'cyan')} {safe(one_line(link.title or ''))}"
    return safe(str(short_path(link.path))) if link.path else paint("leads nowhere", "red")
