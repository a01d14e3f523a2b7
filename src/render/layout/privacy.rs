//! The `theme.analytics` and `theme.consent` of templates.

use std::borrow::Cow;

use serde::Serialize;

use super::links::{LinkBase, with_links};
use crate::config::{Analytics, Consent, ConsentAction};
use crate::render::html;
use crate::site::SharedInputs;

/// The cookie that analytics waits for.
const ANALYTICS: &str = "analytics";

#[derive(Serialize)]
pub struct AnalyticsValues<'a> {
    google: Option<&'a str>,
    html: Option<Cow<'a, str>>,
    question: Option<&'a str>,
    ratings: Vec<RatingValues<'a>>,
}

#[derive(Serialize)]
struct RatingValues<'a> {
    name: &'a str,
    icon: Option<String>,
    data: &'a str,
    note: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
pub struct ConsentValues<'a> {
    title: Option<&'a str>,
    description: Option<Cow<'a, str>>,
    actions: &'a [ConsentAction],
    cookies: Vec<CookieValues<'a>>,
}

#[derive(Serialize)]
struct CookieValues<'a> {
    id: &'a str,
    name: &'a str,
    checked: bool,
}

impl<'a> AnalyticsValues<'a> {
    /// `None` if the site has no provider.
    pub fn new(
        analytics: &'a Analytics,
        inputs: &SharedInputs,
        from: LinkBase<'_>,
    ) -> Option<Self> {
        let markup = |html: &'a Option<String>| Some(with_links(html.as_ref()?, inputs, from));
        let ratings = analytics.feedback.iter().flat_map(|it| &it.ratings).map(|it| RatingValues {
            name: &it.name,
            icon: it.icon.as_deref().and_then(html::icon),
            data: it.data.as_deref().unwrap_or(&it.name),
            note: markup(&it.note),
        });
        analytics.is_on().then(|| Self {
            google: analytics.google.as_deref(),
            html: markup(&analytics.html),
            question: analytics.feedback.as_ref().map(|it| it.title.as_str()),
            ratings: ratings.collect(),
        })
    }
}

impl<'a> ConsentValues<'a> {
    pub fn new(consent: &'a Consent, inputs: &SharedInputs, from: LinkBase<'_>) -> Self {
        let analytics = &inputs.config.theme.analytics;
        let is_listed = consent.cookies.iter().any(|cookie| cookie.id == ANALYTICS);
        let name = if analytics.google.is_some() { "Google Analytics" } else { "Analytics" };
        let added = CookieValues { id: ANALYTICS, name, checked: true };
        let own = consent.cookies.iter();
        let own = own.map(|it| CookieValues { id: &it.id, name: &it.name, checked: it.checked });
        let added = (analytics.is_on() && !is_listed).then_some(added);
        Self {
            title: consent.title.as_deref(),
            description: consent.description.as_ref().map(|html| with_links(html, inputs, from)),
            actions: match &consent.actions[..] {
                [] => &[ConsentAction::Accept, ConsentAction::Reject, ConsentAction::Manage],
                chosen => chosen,
            },
            cookies: added.into_iter().chain(own).collect(),
        }
    }
}
