//! Keyboard keys: `++ctrl+alt+"My key"++`.

use std::ops::Range;

use base::text::capitalised;

use crate::markdown::lines::Run;
use crate::markdown::tree::Inline;

const MAX_BYTES: usize = 200;

/// Other spellings of a key's name.
const ALIASES: &str = "add=num-plus altgr=alt-graph apps=context-menu back=backspace \
    bksp=backspace bktab=backtab cancel=break capital=caps-lock close-brace=brace-right \
    close-bracket=bracket-right clr=clear cmd=command cplk=caps-lock ctrl=control \
    dblquote=double-quote decimal=num-separator del=delete divide=num-slash down=arrow-down \
    esc=escape exclamation=exclam fn=function grave-accent=grave greater-than=greater gt=greater \
    hyphen=minus ins=insert left=arrow-left less-than=less lt=less menu=context-menu \
    multiply=num-asterisk mute=volume-mute next=page-down numlk=num-lock open-brace=brace-left \
    open-bracket=bracket-left opt=option page-dn=page-down pause=media-pause pg-dn=page-down \
    pg-up=page-up pipe=bar play=media-play prior=page-up prtsc=print-screen \
    question-mark=question return=enter right=arrow-right scroll=scroll-lock spc=space \
    stop=media-stop subtract=num-minus tabulator=tab up=arrow-up win=windows";

/// The keys that are not labelled with their names.
const LABELS: &str = "alt-graph=AltGr arrow-down=Down arrow-left=Left arrow-right=Right \
    arrow-up=Up asterisk=* backslash=\\ bar=| brace-left={ brace-right=} bracket-left=[ \
    bracket-right=] colon=: comma=, command=Cmd context-menu=Menu control=Ctrl delete=Del \
    double-quote=\" equal== escape=Esc exclam=! function=Fn grave=` greater=> insert=Ins less=< \
    media-pause=Pause media-play=Play media-stop=Stop minus=- period=. plus=+ question=? \
    semicolon=; separator=. single-quote=' slash=/ tilde=~ underscore=_ volume-mute=Mute \
    windows=Win";

/// The keys that are.
const PLAIN: &str = "alt backspace backtab break caps-lock clear copy eject end enter \
    fingerprint help home left-button lock mail media meta middle-button option page-down \
    page-up power print print-screen reset right-button scroll-lock select shift sleep space \
    super tab volume-down volume-up zoom";

struct KeyboardKey {
    /// The canonical name, from which its class is made.
    name: String,
    label: String,
}

fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    table.split(' ').find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
}

/// A key that is neither one of a left and right pair nor on the number pad.
fn simple_key(name: &str) -> Option<KeyboardKey> {
    let name = look_up(ALIASES, name).filter(|alias| !alias.starts_with("num-")).unwrap_or(name);
    let is_function =
        name.strip_prefix('f').is_some_and(|n| n.parse::<u8>().is_ok_and(|n| n <= 24));
    let is_plain = (name.len() == 1 && name != "-")
        || is_function
        || name.starts_with("browser-")
        || PLAIN.split(' ').any(|plain| plain == name);
    let words = name.split('-').filter(|word| !word.is_empty());
    let label = match look_up(LABELS, name) {
        Some(label) => label.to_owned(),
        None if is_plain => words.map(capitalised).collect::<Vec<_>>().join(" "),
        None => return None,
    };
    Some(KeyboardKey { name: name.to_owned(), label })
}

fn key(typed: &str) -> Option<KeyboardKey> {
    let typed = typed.to_ascii_lowercase().replace('_', "-");
    let name = look_up(ALIASES, &typed).unwrap_or(&typed);
    let groups = [
        ("num-", "Num"),
        ("num", "Num"),
        ("left-", "Left"),
        ("right-", "Right"),
        ("l", "Left"),
        ("r", "Right"),
    ];
    simple_key(name).or_else(|| {
        groups.into_iter().find_map(|(prefix, group)| {
            let rest =
                name.strip_prefix(prefix).filter(|rest| rest.len() > 1 || prefix == "num")?;
            let key = simple_key(rest)?;
            let name = format!("{}-{}", group.to_lowercase(), key.name);
            Some(KeyboardKey { name, label: format!("{group} {}", key.label) })
        })
    })
}

/// Reads the keys that start at `at`.
pub fn keys_at(run: &Run, at: usize) -> Option<(Inline, Range<usize>)> {
    let text = &run.text[at..run.text.floor_char_boundary(at + MAX_BYTES)];
    let mut rest = text.strip_prefix("++")?;
    let mut keys = Vec::new();
    loop {
        let quoted = |quote| rest.strip_prefix(quote)?.split_once(quote);
        let (class, label, after) = match quoted('"').or_else(|| quoted('\'')) {
            Some((label, after)) => (String::new(), label.to_owned(), after),
            None => {
                let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c))?;
                let KeyboardKey { name, label } = key(&rest[..end])?;
                (format!("key-{name}"), label, &rest[end..])
            }
        };
        keys.push((class, label));
        rest = after.strip_prefix('+')?;
        if rest.starts_with('+') {
            break;
        }
    }
    let range = at..at + text.len() - rest.len() + 1;
    let span = run.span(range.clone());
    let styled = |tag, class: &str, text: &str| {
        Inline::styled(tag, class, vec![Inline::text(text, span.clone())], span.clone())
    };
    let each_after_a_plus = keys
        .iter()
        .flat_map(|(class, label)| [styled("span", "", "+"), styled("kbd", class, label)]);
    Some((Inline::styled("span", "keys", each_after_a_plus.skip(1).collect(), span.clone()), range))
}
