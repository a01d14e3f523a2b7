//! The `theme` of templates: the site's settings, with links that work from the page at hand.

use std::borrow::Cow;

use serde::Serialize;

use super::links::LinkBase;
use super::palette;
use crate::config::{Config, Scheme, Script};
use crate::render::html;
use crate::site::SharedInputs;

const RIGHT_TO_LEFT: [&str; 6] = ["ar", "fa", "he", "ps", "ur", "yi"];

/// What is the same on every page.
pub struct ThemeSettings {
    colors: String,
    repository: Option<ExternalLink>,
    social: Vec<ExternalLink>,
}

/// A link to another site.
#[derive(Serialize)]
struct ExternalLink {
    title: String,
    href: String,
    icon: Option<String>,
}

#[derive(Serialize)]
pub struct ThemeValues<'a> {
    language: &'a str,
    direction: &'static str,
    scheme: Scheme,
    colors: &'a str,
    primary: Option<String>,
    accent: Option<String>,
    logo: Option<String>,
    favicon: String,
    styles: Vec<String>,
    scripts: Vec<ScriptValues<'a>>,
    announcement: Option<Cow<'a, str>>,
    copyright: Option<Cow<'a, str>>,
    repository: Option<&'a ExternalLink>,
    social: &'a [ExternalLink],
}

#[derive(Serialize)]
struct ScriptValues<'a> {
    src: String,
    r#type: Option<&'a str>,
    defer: bool,
    r#async: bool,
}

impl ThemeSettings {
    pub fn new(config: &Config) -> Self {
        let theme = &config.theme;
        let repository = config.repository.url.as_ref().map(|url| {
            let forge =
                ["github", "gitlab", "bitbucket"].into_iter().find(|it| host(url).contains(it));
            let icon = format!("fontawesome/brands/{}", forge.unwrap_or("git-alt"));
            external_link(url, config.repository.name.as_deref(), Some(&icon))
        });
        let social = theme.social.iter();
        Self {
            colors: palette::css(theme.primary.as_deref(), theme.accent.as_deref()),
            repository,
            social: social
                .map(|it| external_link(&it.link, it.name.as_deref(), it.icon.as_deref()))
                .collect(),
        }
    }

    pub fn values<'a>(&'a self, inputs: &'a SharedInputs, from: LinkBase<'_>) -> ThemeValues<'a> {
        let (config, theme) = (&inputs.config, &inputs.config.theme);
        let href = |target: &str| from.href_to_setting(target);
        let markup = |html: &'a Option<String>| Some(with_links(html.as_ref()?, inputs, from));
        let language = config.language();
        let is_rtl = RIGHT_TO_LEFT.contains(&language.split(['-', '_']).next().unwrap_or(language));
        ThemeValues {
            language,
            direction: if is_rtl { "rtl" } else { "ltr" },
            scheme: theme.scheme,
            colors: &self.colors,
            primary: theme.primary.as_deref().map(palette::name),
            accent: theme.accent.as_deref().map(palette::name),
            logo: theme.logo.as_deref().map(href),
            favicon: href(theme.favicon.as_deref().unwrap_or("assets/clusterdoc/favicon.svg")),
            styles: theme.extra_css.iter().map(|path| href(path)).collect(),
            scripts: theme.extra_javascript.iter().map(|it| script(it, href(it.path()))).collect(),
            announcement: markup(&config.announcement),
            copyright: markup(&config.copyright),
            repository: self.repository.as_ref(),
            social: &self.social,
        }
    }
}

fn external_link(address: &str, name: Option<&str>, icon: Option<&str>) -> ExternalLink {
    let title = name.unwrap_or_else(|| host(address)).to_owned();
    ExternalLink { title, href: address.to_owned(), icon: icon.and_then(html::icon) }
}

fn host(address: &str) -> &str {
    let rest = address.split_once("//").map_or(address, |(_, rest)| rest);
    rest.split('/').find(|part| !part.is_empty()).unwrap_or(rest).trim_start_matches("www.")
}

fn script(script: &Script, src: String) -> ScriptValues<'_> {
    match script {
        Script::Path(path) => {
            let r#type = path.ends_with(".mjs").then_some("module");
            ScriptValues { src, r#type, defer: false, r#async: false }
        }
        Script::Element { r#type, defer, r#async, .. } => {
            ScriptValues { src, r#type: r#type.as_deref(), defer: *defer, r#async: *r#async }
        }
    }
}

/// HTML that is on every page cannot hold relative links, so there `/` is the top of the site.
fn with_links<'a>(html: &'a str, inputs: &SharedInputs, from: LinkBase<'_>) -> Cow<'a, str> {
    let (mut out, mut done) = (String::new(), 0);
    for (at, _) in html.match_indices('/') {
        let (before, target) = html.split_at(at);
        let name = before.strip_suffix(['"', '\'']).unwrap_or(before);
        let is_link = name.ends_with("href=") || name.ends_with("src=");
        let under_base = target.starts_with(inputs.base.path());
        if is_link
            && at >= done
            && !target.starts_with("//")
            && (under_base || !inputs.config.urls.shared_host)
        {
            out.extend([&html[done..at], &from.href("")]);
            done = at + if under_base { inputs.base.path().len() } else { 1 };
        }
    }
    if done == 0 { html.into() } else { (out + &html[done..]).into() }
}
