//! What the editor and the server tell each other at the start.

use std::path::PathBuf;

use lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionOptions, InitializeParams, InitializeResult,
    OneOf, ServerCapabilities, ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions,
    WorkspaceFoldersServerCapabilities, WorkspaceServerCapabilities,
};

use crate::lsp::position::Unit;
use crate::lsp::{actions, completion, uri};

pub struct Settings {
    pub unit: Unit,
    /// The id of the cluster for batch scripts that lie in no cluster's folder.
    pub cluster: Option<String>,
    /// Whether the editor takes edits with the version of their text.
    pub knows_versions: bool,
}

impl Settings {
    pub fn of(
        InitializeParams { capabilities, initialization_options, .. }: &InitializeParams,
    ) -> Self {
        let units = capabilities.general.as_ref().and_then(|it| it.position_encodings.as_deref());
        let edits = capabilities.workspace.as_ref().and_then(|it| it.workspace_edit.as_ref());
        let cluster = initialization_options.as_ref().and_then(|it| it["cluster"].as_str());
        Self {
            unit: Unit::among(units.unwrap_or_default()),
            cluster: cluster.map(str::to_owned),
            knows_versions: edits.and_then(|it| it.document_changes) == Some(true),
        }
    }

    pub fn introduction(&self) -> InitializeResult {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::FULL),
            save: Some(lsp_types::SaveOptions::default().into()),
            ..Default::default()
        };
        let kinds = [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE];
        let kinds = kinds.into_iter().chain([CodeActionKind::SOURCE_FIX_ALL, actions::OWN_FIX_ALL]);
        let actions =
            CodeActionOptions { code_action_kinds: Some(kinds.collect()), ..Default::default() };
        let triggers = Some(completion::TRIGGERS.chars().map(String::from).collect());
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        let capabilities = ServerCapabilities {
            position_encoding: Some(self.unit.kind()),
            text_document_sync: Some(sync.into()),
            code_action_provider: Some(actions.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: triggers,
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: None,
            }),
            ..Default::default()
        };
        let (name, version) = ("clusterdoc".to_owned(), Some(env!("CARGO_PKG_VERSION").to_owned()));
        InitializeResult { capabilities, server_info: Some(ServerInfo { name, version }) }
    }
}

/// The folders that the editor has opened.
#[expect(deprecated, reason = "older editors give only a root")]
pub fn folders(params: &InitializeParams) -> Vec<PathBuf> {
    let all = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
    let all = Vec::from_iter(all.filter_map(uri::to_path));
    let root = params.root_uri.as_ref().and_then(uri::to_path);
    let root = root.or_else(|| params.root_path.as_ref().map(PathBuf::from));
    if all.is_empty() { Vec::from_iter(root) } else { all }
}
