//! Lists of generic resources, as in `--gres=gpu:a100:2,tmpfs:100G`.

use spec::GresName;

use super::numbers;
use crate::slurm::version::{SlurmDialect, Version};

/// The series that brought `gres/name=count`, and took `gres:name` away.
const NEW_SPELLING: Version = Version(23, 11);

/// What `--tres-per-task` asks for.
#[derive(Clone, Debug, Default)]
pub struct PerTask {
    pub cpus: Option<u64>,
    pub gres: Vec<(GresName, u64)>,
}

impl PerTask {
    pub fn parse(text: &str, dialect: &SlurmDialect) -> Option<Self> {
        let mut each = Self::default();
        for item in text.split(',').filter(|item| !item.is_empty()) {
            if item.contains(['=', '/']) && dialect.before(NEW_SPELLING) {
                return None;
            }
            match item.split_once(['=', ':', '/'])? {
                ("cpu", count) => each.cpus = Some(numbers::whole(count).filter(|&n| n > 0)?),
                ("gres", rest) => each.gres.extend(parse(rest, None, dialect)?),
                ("license", _) => {}
                _ => return None,
            }
        }
        Some(each)
    }
}

/// Reads `name[:type][:count]` items, less those with a count of zero. `implied` is the name that
/// options such as `--gpus` leave out.
pub fn parse(
    text: &str,
    implied: Option<&str>,
    dialect: &SlurmDialect,
) -> Option<Vec<(GresName, u64)>> {
    let (is_old, is_new) = (dialect.before(NEW_SPELLING), dialect.since(NEW_SPELLING));
    let mut list = Vec::new();
    if implied.is_none() && text.eq_ignore_ascii_case("none") {
        return Some(list);
    }
    for item in text.split(',') {
        let skips_empty = is_new || implied.is_some() || !is_old && !text.is_empty();
        if item.is_empty() && skips_empty {
            continue;
        }
        let bare = match item.split_at_checked("gres/".len()) {
            Some(("gres/", rest)) if !is_old => rest,
            Some(("gres:", rest)) if !is_new => rest,
            _ => item,
        };
        let fields = bare.split(|c| c == ':' || c == '=' && !is_old);
        let fields: Vec<&str> = implied.into_iter().chain(fields).collect();
        if fields.iter().any(|field| field.is_empty() || field.contains('=')) {
            return None;
        }
        // The old controller takes a last field such as `1g.10gb` for a count.
        let is_count = |field: &str| is_old && field.starts_with(|c: char| c.is_ascii_digit());
        let (kind, count) = match fields[1..] {
            [] => (None, 1),
            [one] if is_count(one) => (None, numbers::scaled(one)?),
            [one] => numbers::scaled(one).map_or((Some(one), 1), |count| (None, count)),
            [kind, count] => (Some(kind), numbers::scaled(count)?),
            _ => return None,
        };
        if count > 0 {
            let name = GresName { name: fields[0].to_owned(), kind: kind.map(str::to_owned) };
            list.push((name, count));
        }
    }
    Some(list)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use spec::GPU;

    use super::*;

    fn shown(text: &str, implied: Option<&str>) -> Option<String> {
        let list = parse(text, implied, &SlurmDialect::default())?;
        Some(list.iter().map(|(name, n)| format!("{n} {name}")).collect::<Vec<_>>().join(", "))
    }

    #[test]
    fn names_types_and_counts_are_told_apart() {
        for (text, expected) in [
            ("gpu", Some("1 gpu")),
            ("gpu:a100", Some("1 gpu:a100")),
            ("gpu:1g.10gb:2,nvme:1K", Some("2 gpu:1g.10gb, 1024 nvme")),
            ("tmpfs:2GB", Some("2000000000 tmpfs")),
            ("gres/gpu=2", Some("2 gpu")),
            ("gpu:0", Some("")),
            ("NONE", Some("")),
            ("gpu:2:a100", None),
            ("gpu:", None),
        ] {
            assert_eq!(shown(text, None).as_deref(), expected, "{text}");
        }
        assert_eq!(shown("v100:4", Some(GPU)).as_deref(), Some("4 gpu:v100"));
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn what_is_read_can_be_printed_and_read_again(text in "[ab12Ké:,=]{0,20}") {
            for (name, count) in parse(&text, None, &SlurmDialect::default()).unwrap_or_default() {
                prop_assert_eq!(parse(&format!("{name}:{count}"), None, &SlurmDialect::default()), Some(vec![(name, count)]));
            }
        }
    }
}
