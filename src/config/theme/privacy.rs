//! The keys of `[theme.analytics]` and `[theme.consent]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Who counts visits. Nothing is sent from the preview, nor before consent if that is asked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Analytics {
    /// A measurement ID of Google Analytics, such as `G-XXXXXXXXXX`.
    pub google: Option<String>,
    /// The HTML that any other provider asks to have in each page.
    pub html: Option<String>,
    pub feedback: Option<Feedback>,
}

impl Analytics {
    pub fn is_on(&self) -> bool {
        self.google.is_some() || self.html.is_some()
    }
}

/// A question below each page, whose answer goes to the provider.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Feedback {
    pub title: String,
    pub ratings: Vec<Rating>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rating {
    pub name: String,
    /// Shown in place of the name, such as `material/thumb-up`.
    pub icon: Option<String>,
    /// What is sent. The default is the name.
    pub data: Option<String>,
    /// HTML to show afterwards. In its links, `{url}` and `{title}` are those of the page.
    pub note: Option<String>,
}

/// A dialog that asks each reader once what may be stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Consent {
    pub title: Option<String>,
    /// HTML.
    pub description: Option<String>,
    /// Its buttons. The default is all three.
    pub actions: Vec<ConsentAction>,
    /// What is asked about. `analytics` is added if the site has any.
    pub cookies: Vec<Cookie>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ConsentAction {
    /// Agrees to what is ticked.
    Accept,
    Reject,
    /// Shows the list of cookies, which without this button is shown from the start.
    Manage,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cookie {
    /// What scripts ask for.
    pub id: String,
    /// What readers see.
    pub name: String,
    /// Whether it is ticked at first.
    #[serde(default)]
    pub checked: bool,
}
