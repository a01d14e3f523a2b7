//! What the fuzz targets run. The tests run the same on each input that a fuzzer once failed on.

use std::sync::Arc;

use base::hostlist::HostList;
use base::source::{Encoding, Source};
use base::units;
use jobs::Model;
use jobs::slurm::import;
use spec::published::Publication;
use tempfile::TempDir;

use crate::output::report;
use crate::pipeline::{LoadedSite, Purpose, SiteRequest, SiteVerdict};
use crate::render::highlight::Highlighter;
use crate::render::{builder, generated};
use crate::site::PageText;
use crate::world::{Look, World};
use crate::{config, search, site};

/// A site with one cluster, for inputs to be read in.
pub struct Bench {
    folder: TempDir,
    loaded: LoadedSite,
    model: Model,
}

impl Default for Bench {
    fn default() -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        std::fs::create_dir(folder.path().join("content")).expect("a folder");
        for (path, text) in [
            ("site.toml", "title = \"Docs\"\nmarkdown.maths = true\nmacros.include_dir = \".\"\n"),
            (
                "content/cluster.toml",
                include_str!("../tests/fixtures/birch/content/birch/cluster.toml"),
            ),
            ("content/a.md", ""),
            ("part.md", "--8<-- [start:a]\n## Part\n--8<-- [end:a]\n"),
        ] {
            std::fs::write(folder.path().join(path), text).expect("a file");
        }
        let world = World::open(folder.path(), &[], &[]).expect("a site");
        let loaded = SiteRequest::new(world, Purpose::Preview)
            .load(None, Look::Once, &|_| true)
            .expect("a site");
        Self { model: Model::new(&loaded.site.inputs.specs[0]), folder, loaded }
    }
}

impl Bench {
    /// Gives `text` to the parsers behind `target`, and prints their findings to nowhere.
    pub fn run(&self, target: &str, text: &str) {
        let source = |name: &str| Source::new(name, text);
        let findings = match target {
            "page" => self.page(source("content/a.md"), false),
            "jinja" => self.page(source("content/a.md"), true),
            "script" => {
                SiteVerdict::of_faults(self.model.check_script(&source("job.sh")).diagnostics)
            }
            "spec" => Self::spec(&source("content/a/cluster.toml")),
            "slurm-output" => self.slurm_output(text),
            "settings" => self.settings(text),
            "values" => Self::values(text),
            "code" => {
                let (language, code) = text.split_once('\n').unwrap_or(("bash", text));
                let lines = Highlighter::default().lines(language, &format!("{code}\n"));
                assert_eq!(lines.len(), code.split('\n').count());
                SiteVerdict::default()
            }
            _ => panic!("there is no fuzz target `{target}`"),
        };
        for finding in findings.open().take(3) {
            assert!(!report::styled(finding).is_empty());
        }
    }

    fn page(&self, source: Arc<Source>, has_jinja: bool) -> SiteVerdict {
        let mut loaded = self.loaded.clone();
        let text = source.text.replace('\0', "");
        let source = Source::of_file(&source.path, text, Some(Encoding::Utf8));
        let jinja = has_jinja.then(Default::default);
        let text = PageText { jinja, ..PageText::new(source, false) };
        loaded.site.pages[0] = loaded.prepared.parse(&loaded.site.world, "a.md", text);
        let page = loaded.examine(0, None);
        let entries: Vec<_> = page.rendered.entry.iter().collect();
        assert!(!search::build(&entries, &[], &config::Search::default()).is_empty());
        loaded.first_verdict(Some((0, &page.report)))
    }

    fn spec(source: &Arc<Source>) -> SiteVerdict {
        let (spec, faults) = spec::read(source, "a");
        let Some(spec) = spec else { return SiteVerdict::of_faults(faults) };
        let publication = Publication::of(&spec);
        let _ = (
            generated::files(&publication),
            generated::default_page(&publication),
            builder::page(&spec),
        );
        let _ =
            Model::new(&spec).check_script(&Source::new("a", "#!/bin/sh\n#SBATCH -N2 -n9 -G1\n"));
        SiteVerdict::new(spec::check::check(&[spec]), None)
    }

    fn slurm_output(&self, text: &str) -> SiteVerdict {
        let (file, inputs) = (self.folder.path().join("slurm.txt"), &self.loaded.site.inputs);
        std::fs::write(&file, text).expect("a file");
        let slurm = match import::read(&[file], &self.loaded.site.world) {
            Ok(slurm) => slurm,
            Err(faults) => return SiteVerdict::of_faults(faults),
        };
        let differences = import::Comparison::new(&inputs.specs[0], &slurm, true).differences;
        let text = import::updated(&inputs.specs[0], &slurm, &differences).unwrap_or_default();
        Self::spec(&Source::new("cluster.toml", text))
    }

    fn settings(&self, text: &str) -> SiteVerdict {
        std::fs::write(self.folder.path().join("mkdocs.yml"), text).expect("a file");
        // A new world, since one remembers every path that it is asked for.
        let world = World::open(self.folder.path(), &[], &[]).expect("a site");
        let mut faults = Vec::new();
        let settings = config::read(&world, "mkdocs.yml", config::ReadFor::Storing, &mut faults);
        let _ = settings.map(|settings| config::to_toml(&settings.config));
        SiteVerdict::of_faults(faults)
    }

    fn values(text: &str) -> SiteVerdict {
        use units::{Amount, Bandwidth, Date, Duration, Limit, Memory, Ratio, Storage};
        fn round<T: std::str::FromStr + ToString>(text: &str) -> Option<String> {
            text.parse::<T>().ok().map(|value| value.to_string())
        }
        let readers = [
            round::<Amount>,
            round::<Bandwidth>,
            round::<Date>,
            round::<Limit<Duration>>,
            round::<Memory>,
            round::<Ratio>,
            round::<Storage>,
        ];
        readers.iter().for_each(|read| drop(read(text)));
        if let Ok(hosts) = HostList::parse(text) {
            assert!(
                hosts.difference(&hosts).is_empty() && hosts.union(&hosts).len() == hosts.len()
            );
        }
        let table = Source::new("a.csv", text);
        let fault = site::parse_data(&table, table.span(0..0)).err();
        SiteVerdict::of_faults(Vec::from_iter(fault.map(|fault| *fault)))
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{UTF_8, UTF_16LE};
    use proptest::prelude::*;

    use super::*;
    use crate::markdown::BlockKind;

    #[test]
    #[expect(clippy::disallowed_methods, reason = "the inputs are no site")]
    fn every_kept_input_is_read_without_a_panic() {
        let kept = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/fuzz");
        let (bench, mut count) = (Bench::default(), 0);
        for entry in walkdir::WalkDir::new(kept).min_depth(2).into_iter().map(Result::unwrap) {
            let target = entry.relative_path().iter().next().unwrap().to_str().unwrap();
            println!("{}", entry.path().display());
            bench.run(target, &String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap()));
            count += 1;
        }
        assert!(count >= 7);
    }

    #[test]
    fn a_span_in_a_page_or_its_snippet_leads_to_the_bytes_of_that_file() {
        let prepared = Bench::default().loaded.prepared;
        let (folder, paragraph) = (tempfile::tempdir().unwrap(), "[aü€😀]{1,5}");
        let world = World::open(folder.path(), &[], &[]).unwrap();
        proptest!(base::seeded::config(), |(a in paragraph, b in paragraph, ways: [[bool; 2]; 2])| {
            let page = format!("{a}\n\n!!! note\n\n    --8<-- \"part.md:b\"\n\n{b}\n");
            let part = format!("{a}\n--8<-- [start:b]\n{b}\n--8<-- [end:b]\n");
            let mut saved = std::collections::HashMap::new();
            for ((path, text), [crlf, wide]) in [("a.md", page), ("part.md", part)].into_iter().zip(ways) {
                let text = format!("\u{feff}{}", text.replace('\n', if crlf { "\r\n" } else { "\n" }));
                let in_utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let (bytes, encoding) = if wide { (in_utf16, UTF_16LE) } else { (text.into_bytes(), UTF_8) };
                std::fs::write(folder.path().join(path), &bytes).unwrap();
                saved.insert(path, (bytes, encoding));
            }
            let text = PageText::new(world.read("a.md").unwrap(), false);
            let mut on_disk = Vec::new();
            prepared.parse(&world, "a.md", text).document.walk(|block| {
                if matches!(block.kind, BlockKind::Paragraph) {
                    let (bytes, encoding) = &saved[block.span.path()];
                    let bytes = &bytes[block.span.bytes_on_disk().unwrap()];
                    on_disk.push(encoding.decode_without_bom_handling(bytes).0.into_owned());
                }
            });
            prop_assert_eq!(on_disk, [a, b.clone(), b]);
        });
    }
}
