//! The options of the `search` plugins of MkDocs and Material.

use super::translation::{MkdocsSetting, Translation};

/// The options that tune lunr, and what our search does in their place.
const TUNING: [(&[&str], &str); 5] = [
    (&["separator"], "names such as `--mem-per-cpu` and `MaxTime` are found whole and in parts"),
    (&["pipeline"], "other forms of a word are found too, after the form that was typed"),
    (&["fields"], "titles, headings and tags count most; give a page `search: {boost: 2}`"),
    (&["min_search_length"], "queries of any length are answered, such as `R` and `%j`"),
    (
        &["jieba_dict", "jieba_dict_user"],
        "Chinese is found by phrases of characters, without a dictionary",
    ),
];

pub fn translate(t: &mut Translation<'_>) {
    let plugins = t.get("plugins").named();
    for (_, options) in plugins.iter().filter(|it| matches!(it.0, "search" | "material/search")) {
        let switch = options.get("enabled");
        if t.is_surely(&switch, false) {
            t.set("search.enabled", false, &switch);
            options.settle();
        } else {
            explain(t, options);
        }
    }
}

fn explain(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    // Our index is always built beforehand.
    options.pass_over(["prebuild_index"]);
    for (names, help) in TUNING {
        for name in names {
            let option = options.get(name);
            if !option.value.is_null() {
                t.note(&option, format!("search ignores `{name}`"), help);
            }
        }
    }
    let indexing = options.get("indexing");
    if indexing.text().is_some_and(|extent| extent != "full") {
        let help = "a reader downloads only the parts of the index that a query needs; to leave \
                    text out, give it `data-search-exclude`";
        t.note(&indexing, "search finds the full text of pages", help);
    }
    let languages = options.get("lang");
    if languages.items().iter().filter_map(MkdocsSetting::text).any(|code| code != "en") {
        let help = "words of other languages are found as typed, completed and corrected";
        t.note(&languages, "search knows the word forms of English only", help);
    }
}
