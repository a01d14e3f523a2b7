//! The plugins that put a table or a video into a page.

use super::translation::{MkdocsSetting, Translation};

pub fn table_reader(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    t.set("markdown.data_tables.enabled", true, options);
    t.copy_text("markdown.data_tables.folder", &options.get("data_path"));
    t.copy("markdown.data_tables.readers", &options.get("select_readers"));
    let may_be_missing = options.get("allow_missing_files");
    t.set("markdown.data_tables.required", *may_be_missing.value != true, &may_be_missing);
    // Every folder that these could name is searched.
    options.pass_over(["base_path", "search_page_directory"]);
}

pub fn video(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    for (ours, theirs) in [
        ("mark", "mark"),
        ("only_files", "is_video"),
        ("controls", "video_controls"),
        ("autoplay", "video_autoplay"),
        ("muted", "video_muted"),
        ("repeat", "video_loop"),
    ] {
        t.copy(&format!("markdown.videos.{ours}"), &options.get(theirs));
    }
    let style = options.get("css_style");
    let declarations = style.named().into_iter().map(|(property, it)| match it.text() {
        Some(text) => format!("{property}:{text}"),
        None => format!("{property}:{}", it.value),
    });
    t.set("markdown.videos.style", declarations.collect::<Vec<_>>().join(";"), &style);
    // A browser finds the format by itself.
    options.pass_over(["video_type"]);
}
