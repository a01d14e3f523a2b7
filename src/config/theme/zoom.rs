//! The keys of `[theme.zoom]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A click on an image shows it as large as the window allows.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Zoom {
    pub enabled: bool,
    /// Only for images of the class `on-glb`, and pages with `glightbox: true`.
    pub manual: bool,
    /// Images of these classes are left alone, like those of `off-glb`.
    pub skip_classes: Vec<String>,
    /// An image without `data-title` has its `alt` text as caption.
    pub auto_caption: bool,
    pub caption_position: Side,
    /// The first image of a page follows its last.
    pub r#loop: bool,
    /// A further click shows the image at its own size.
    pub zoomable: bool,
    /// A swipe leads to the next image.
    pub touch_navigation: bool,
    /// So does dragging with the mouse.
    pub draggable: bool,
    /// How the first image appears.
    pub effect: Effect,
    /// How the next image appears.
    pub slide_effect: Effect,
    /// The most that an image may take, as a CSS length.
    pub width: Option<String>,
    /// Like `width`.
    pub height: Option<String>,
    /// The CSS colour behind an image that is transparent. The default is white.
    pub background: Option<String>,
    pub shadow: bool,
}

impl Default for Zoom {
    fn default() -> Self {
        Self {
            enabled: false,
            manual: false,
            skip_classes: Vec::new(),
            auto_caption: false,
            caption_position: Side::Bottom,
            r#loop: false,
            zoomable: true,
            touch_navigation: true,
            draggable: true,
            effect: Effect::Zoom,
            slide_effect: Effect::Slide,
            width: None,
            height: None,
            background: None,
            shadow: true,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Bottom,
    Top,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Zoom,
    Fade,
    Slide,
    None,
}
