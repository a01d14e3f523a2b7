//! The `theme` of templates: the site's settings, with links that work from the page at hand.

use std::borrow::Cow;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::links::{LinkBase, with_links};
use super::palette;
use super::privacy::{AnalyticsValues, ConsentValues};
use crate::config::{Config, Direction, Navigation, Scheme, Script};
use crate::render::html;
use crate::site::SharedInputs;

const RIGHT_TO_LEFT: [&str; 6] = ["ar", "fa", "he", "ps", "ur", "yi"];

/// What is the same on every page.
pub struct ThemeSettings {
    colors: String,
    logo_icon: Option<String>,
    /// Stands for the text of an announcement that can be dismissed.
    announcement_id: Option<String>,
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
    direction: Direction,
    search: bool,
    scheme: Scheme,
    light_scheme: &'a str,
    navigation: Navigation,
    colors: &'a str,
    primary: Option<String>,
    accent: Option<String>,
    logo: Option<String>,
    logo_icon: Option<&'a str>,
    homepage: String,
    languages: Vec<LanguageLink<'a>>,
    favicon: String,
    styles: Vec<String>,
    scripts: Vec<ScriptValues<'a>>,
    announcement: Option<Cow<'a, str>>,
    announcement_id: Option<&'a str>,
    analytics: Option<AnalyticsValues<'a>>,
    consent: Option<ConsentValues<'a>>,
    copyright: Option<Cow<'a, str>>,
    repository: Option<&'a ExternalLink>,
    social: &'a [ExternalLink],
}

#[derive(Serialize)]
struct LanguageLink<'a> {
    title: &'a str,
    href: String,
    lang: Option<&'a str>,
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
            let own = theme.icons.repository.as_deref().filter(|own| html::icon(own).is_some());
            external_link(url, config.repository.name.as_deref(), own.or(Some(&icon)))
        });
        let social = theme.social.iter();
        Self {
            colors: palette::css(theme.primary.as_deref(), theme.accent.as_deref())
                + if theme.plain_header { palette::PLAIN_HEADER } else { "" }
                + &palette::admonition_icons(&theme.icons.admonitions),
            logo_icon: theme.icons.logo.as_deref().and_then(html::icon),
            announcement_id: (config.announcement.as_ref())
                .filter(|_| theme.dismiss_announcement)
                .map(|html| format!("{:x}", xxh3_64(html.as_bytes()))),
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
        // These lead out of the site, so a path is one from the top of the host.
        let outward =
            |target: &str| if target.starts_with('/') { target.to_owned() } else { href(target) };
        let languages = theme.languages.iter().map(|it| LanguageLink {
            title: &it.name,
            href: outward(&it.link),
            lang: it.lang.as_deref(),
        });
        let language = config.language();
        let is_rtl = RIGHT_TO_LEFT.contains(&language.split(['-', '_']).next().unwrap_or(language));
        ThemeValues {
            language,
            direction: theme.direction.unwrap_or(if is_rtl {
                Direction::Rtl
            } else {
                Direction::Ltr
            }),
            search: config.search.enabled,
            scheme: theme.scheme,
            light_scheme: theme.light_scheme.as_deref().unwrap_or("default"),
            navigation: theme.navigation,
            colors: &self.colors,
            primary: theme.primary.as_deref().map(palette::name),
            accent: theme.accent.as_deref().map(palette::name),
            logo: theme.logo.as_deref().map(href),
            logo_icon: self.logo_icon.as_deref(),
            homepage: theme.homepage.as_deref().map_or_else(|| from.href(""), outward),
            languages: languages.collect(),
            favicon: href(theme.favicon.as_deref().unwrap_or("assets/clusterdoc/favicon.svg")),
            styles: theme.extra_css.iter().map(|path| href(path)).collect(),
            scripts: theme.extra_javascript.iter().map(|it| script(it, href(it.path()))).collect(),
            announcement: markup(&config.announcement),
            announcement_id: self.announcement_id.as_deref(),
            analytics: AnalyticsValues::new(&theme.analytics, inputs, from),
            consent: theme.consent.as_ref().map(|it| ConsentValues::new(it, inputs, from)),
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
