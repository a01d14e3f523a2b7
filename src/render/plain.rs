//! Pages that need no template.

use std::borrow::Cow;

use base::escape;

/// Declares `moved`, which gives the new place of the heading that the address names, if it has one.
const MOVED: &str = "const places = new Map(JSON.parse(document.currentScript.dataset.moved)), \
    moved = () => { try { return places.get(decodeURIComponent(location.hash.slice(1))) } catch {} };";

/// Sends the reader on to `href`, keeping the fragment that they came with unless it has its own.
/// `headings` are the ids that lead elsewhere, each with its link.
pub fn redirect(href: &str, headings: &[(&str, &str)]) -> String {
    let href = escape::html(href);
    let (to, onward) = (
        "const to = document.querySelector(\"link\").href;",
        "to.includes(\"#\") ? to : to + location.hash",
    );
    let script = match headings {
        [] => format!("<script>{to} location.replace({onward})</script>"),
        _ => script(headings, &format!("{to} location.replace(moved() ?? ({onward}))")),
    };
    let head = format!(
        "<meta name=\"robots\" content=\"noindex\">\n<link rel=\"canonical\" href=\"{href}\">\n\
         {script}\n<meta http-equiv=\"refresh\" content=\"0; url={href}\">\n"
    );
    let body = format!("<p>This page has moved to <a href=\"{href}\">{href}</a>.</p>");
    document("Moved", &head, &body)
}

/// Sends on the readers of an article who ask for a heading that has left it.
pub fn with_moved_headings<'a>(article: &'a str, headings: &[(&str, &str)]) -> Cow<'a, str> {
    const FOLLOW: &str = "const follow = () => moved() && location.replace(moved()); \
        follow(); addEventListener(\"hashchange\", follow)";
    if headings.is_empty() {
        article.into()
    } else {
        (article.to_owned() + &script(headings, FOLLOW)).into()
    }
}

/// A server never sees a fragment, so only a script can follow one. `code` may call `moved`.
fn script(headings: &[(&str, &str)], code: &str) -> String {
    let json = serde_json::json!(headings).to_string();
    format!("<script data-moved=\"{}\">{{ {MOVED} {code} }}</script>", escape::html(&json))
}

/// Stands in for a page whose template fails.
pub fn bare(title: &str, article: &str) -> String {
    document(title, "", &format!("<article>{article}</article>"))
}

fn document(title: &str, head: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n{head}</head>\n<body>\n<main>{body}</main>\n</body>\n</html>\n",
        escape::html(title)
    )
}
