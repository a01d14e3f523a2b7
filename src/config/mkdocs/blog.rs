//! The options of the plugins `blog` and `rss`. Each instance of one is an entry in a list of ours.

use base::places::child_key;
use serde_json::{Value, json};

use super::extensions;
use super::translation::{MkdocsSetting, Translation};

/// The options of `blog` that only change their names.
const OF_BLOG: [(&str, &str); 32] = [
    ("blog_dir", "folder"),
    ("blog_toc", "contents"),
    ("post_dir", "posts"),
    ("post_date_format", "date_format"),
    ("post_url_format", "url"),
    ("post_url_date_format", "url_date_format"),
    ("post_url_max_categories", "url_categories"),
    ("post_slugify_separator", "slug_separator"),
    ("post_excerpt_separator", "excerpt_separator"),
    ("post_excerpt_max_authors", "excerpt_authors"),
    ("post_excerpt_max_categories", "excerpt_categories"),
    ("post_readtime_words_per_minute", "words_per_minute"),
    ("pagination_per_page", "per_page"),
    ("pagination_url_format", "page_url"),
    ("pagination_keep_content", "repeat_text"),
    ("archive", "archive.enabled"),
    ("archive_url_format", "archive.url"),
    ("archive_date_format", "archive.date_format"),
    ("archive_url_date_format", "archive.url_date_format"),
    ("archive_toc", "archive.contents"),
    ("categories", "categories.enabled"),
    ("categories_url_format", "categories.url"),
    ("categories_slugify_separator", "categories.slug_separator"),
    ("categories_sort_reverse", "categories.sort_reversed"),
    ("categories_allowed", "categories.allowed"),
    ("categories_toc", "categories.contents"),
    ("authors", "authors.enabled"),
    ("authors_file", "authors.file"),
    ("authors_profiles", "authors.profiles"),
    ("authors_profiles_url_format", "authors.url"),
    ("authors_profiles_toc", "authors.contents"),
    ("draft", "publish_drafts"),
];

/// The options of `rss` that only change their names.
const OF_RSS: [(&str, &str); 10] = [
    ("feed_title", "title"),
    ("feed_description", "description"),
    ("feed_ttl", "ttl"),
    ("image", "image"),
    ("match_path", "pages"),
    ("length", "length"),
    ("use_git", "use_git"),
    ("abstract_delimiter", "summary_separator"),
    ("categories", "category_keys"),
    ("comments_path", "comments_path"),
];

/// What Material calls the archive, the categories and, if not as in English, the authors.
const TITLES: [(&str, &[&str]); 34] = [
    ("bg", &["Архив", "Категории"]),
    ("ca", &["Arxiva", "Categories"]),
    ("cs", &["Archiv", "Kategorie"]),
    ("da", &["Arkiv", "Kategorier"]),
    ("de", &["Archiv", "Kategorien", "Autoren"]),
    ("el", &["Αρχείο", "Κατηγορίες"]),
    ("es", &["Archivo", "Categorías"]),
    ("et", &["Arhiiv", "Kategooriad"]),
    ("fi", &["Arkisto", "Kategoriat"]),
    ("fr", &["Archive", "Catégories"]),
    ("hr", &["Arhiva", "Kategorije"]),
    ("hu", &["Archívum", "Kategóriák"]),
    ("is", &["Safn", "Flokkar"]),
    ("it", &["Archivio", "Categorie"]),
    ("ja", &["過去の投稿", "カテゴリー"]),
    ("ko", &["아카이브", "카테고리"]),
    ("lt", &["Archyvas", "Kategorijos"]),
    ("lv", &["Arhivēt", "Kategorijas"]),
    ("nb", &["Arkiv", "Kategorier"]),
    ("nl", &["Archief", "Categorieën"]),
    ("nn", &["Arkiver", "Kategoriar"]),
    ("pl", &["Archiwum", "Kategorie"]),
    ("pt", &["Arquivo", "Categorias"]),
    ("pt-BR", &["Arquivo", "Categorias"]),
    ("ro", &["Arhivează", "Categorii"]),
    ("ru", &["Архив", "Категории"]),
    ("sk", &["Archív", "Kategórie"]),
    ("sl", &["Arhiv", "Kategorije"]),
    ("sv", &["Arkivera", "Kategorier"]),
    ("tr", &["Arşiv", "Kategoriler"]),
    ("uk", &["Архівувати", "Категорії"]),
    ("zh", &["归档", "分类"]),
    ("zh-Hant", &["存檔", "分類"]),
    ("zh-TW", &["封存", "分類"]),
];

/// An entry of one of our lists, while it is filled in.
struct Entry<'t, 'a> {
    t: &'t mut Translation<'a>,
    list: &'static str,
    index: usize,
}

impl<'t, 'a> Entry<'t, 'a> {
    fn new(t: &'t mut Translation<'a>, list: &'static str, options: &MkdocsSetting<'_>) -> Self {
        let index = t.settings[list].as_array().map_or(0, Vec::len);
        t.push(list, json!({}), options);
        Self { t, list, index }
    }

    fn set(&mut self, key: &str, value: impl Into<Value>, origin: &MkdocsSetting<'_>) {
        let entry = &mut self.t.settings[self.list][self.index];
        *key.split('.').fold(entry, |table, name| &mut table[name]) = value.into();
        let key = child_key(&child_key(self.list, self.index), key);
        self.t.places.insert(key, self.t.from.places.get(&origin.key));
    }

    fn copy(&mut self, key: &str, origin: &MkdocsSetting<'_>) {
        if !origin.value.is_null() {
            self.set(key, origin.value.clone(), origin);
        }
    }
}

pub fn blog(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    let mut blog = Entry::new(t, "blog", options);
    OF_BLOG.iter().for_each(|(theirs, ours)| blog.copy(ours, &options.get(theirs)));
    let drafts = options.get("draft");
    if blog.t.may_change(&drafts) {
        blog.set("publish_drafts", false, &drafts);
    }
    // What is withheld is translated elsewhere.
    options.pass_over(["draft_if_future_date"]);
    let preview = options.get("draft_on_serve");
    if *preview.value == true {
        blog.t.note(
            &preview,
            "the preview shows no drafts",
            "to see one, set its `draft` to `false` for the while",
        );
    }
    let (excerpt, readtime) = (options.get("post_excerpt"), options.get("post_readtime"));
    blog.set("excerpt_required", excerpt.text() == Some("required"), &excerpt);
    if *readtime.value == false {
        blog.set("words_per_minute", 0, &readtime);
    }
    listings(&mut blog, options);
    for (theirs, ours) in [("post_slugify", "slug"), ("categories_slugify", "categories.slug")] {
        let function = options.get(theirs);
        if let Some(slug) = extensions::slug(blog.t, &function) {
            blog.set(ours, json!(slug), &function);
        }
    }
    let order = options.get("categories_sort_by");
    match order.text().and_then(|function| function.rsplit('.').next()) {
        Some("view_post_count") => blog.set("categories.sort_by_count", true, &order),
        Some("view_name") | None => {}
        Some(_) => {
            let message = "`categories_sort_by` is Python code, which is not run";
            blog.t.note(&order, message, "categories are sorted by name");
        }
    }
}

/// The titles of the kinds of listing, and how many posts each of their pages has.
fn listings(blog: &mut Entry<'_, '_>, options: &MkdocsSetting<'_>) {
    let (pagination, per_page) = (options.get("pagination"), options.get("pagination_per_page"));
    if *pagination.value == false {
        blog.set("per_page", 0, &pagination);
    }
    let kinds =
        [("archive", "archive"), ("categories", "categories"), ("authors_profiles", "authors")];
    let language = blog.t.get("theme").get("language");
    let titles = TITLES.iter().find(|(tag, _)| Some(*tag) == language.text());
    for (at, (theirs, ours)) in kinds.into_iter().enumerate() {
        if let Some(title) = titles.and_then(|(_, titles)| titles.get(at)) {
            blog.set(&format!("{ours}.title"), *title, &language);
        }
        let option = |name: &str| options.get(&format!("{theirs}_{name}"));
        // The default is the key of a translation.
        if option("name").text() != Some(&format!("blog.{ours}")) {
            blog.copy(&format!("{ours}.title"), &option("name"));
        }
        let (switch, own) = (option("pagination"), option("pagination_per_page"));
        let key = format!("{ours}.per_page");
        match (switch.value.as_bool(), *pagination.value != false) {
            (Some(false), _) => blog.set(&key, 0, &switch),
            (None, false) => {}
            (Some(true), false) if own.value.is_null() => {
                blog.set(&key, per_page.value.as_u64().unwrap_or(10), &switch);
            }
            _ => blog.copy(&key, &own),
        }
    }
}

pub fn rss(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    let mut feed = Entry::new(t, "feeds", options);
    feed.set("ttl", 1440, options);
    OF_RSS.iter().for_each(|(theirs, ours)| feed.copy(ours, &options.get(theirs)));
    // Nothing is fetched, and a feed is written in one way.
    options.pass_over([
        "cache_dir",
        "pretty_print",
        "use_material_blog",
        "use_material_social_cards",
    ]);
    for (format, ending) in [("rss", "xml"), ("json", "json")] {
        let is_on = *options.get(&format!("{format}_feed_enabled")).value != false;
        for (order, suffix) in [("created", ""), ("updated", "_updated")] {
            let name = options.get("feeds_filenames").get(&format!("{format}_{order}"));
            let usual = format!("feed_{format}_{order}.{ending}");
            let path = Some(name.text().unwrap_or(&usual)).filter(|_| is_on);
            feed.set(&format!("{format}{suffix}"), path.unwrap_or(""), &name);
        }
    }
    match options.get("abstract_chars_count") {
        all if *all.value == -1 => feed.set("full_text", true, &all),
        count => feed.copy("summary_length", &count),
    }
    let parameters = options.get("url_parameters");
    for name in parameters.value.as_object().into_iter().flat_map(|table| table.keys()) {
        let one = parameters.get(name);
        let text = one.value.as_str().map_or_else(|| one.value.to_string(), str::to_owned);
        feed.t.settings[feed.list][feed.index]["url_parameters"][name] = text.into();
    }
    dates(&mut feed, &options.get("date_from_meta"));
}

fn dates(feed: &mut Entry<'_, '_>, options: &MkdocsSetting<'_>) {
    for (theirs, ours) in [("as_creation", "created_key"), ("as_update", "updated_key")] {
        let key = options.get(theirs);
        if key.text().is_some_and(|key| key != "git") {
            feed.copy(ours, &key);
        }
    }
    feed.copy("date_format", &options.get("datetime_format"));
    feed.copy("default_time", &options.get("default_time"));
    let zone = options.get("default_timezone");
    if zone.text().is_some_and(|zone| !zone.ends_with("UTC")) {
        let help = "write an offset where the hour matters: `2026-01-31T08:00:00+01:00`";
        feed.t.note(&zone, "the feed takes a time without an offset to be in UTC", help);
    }
}
