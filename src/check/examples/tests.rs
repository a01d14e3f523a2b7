use base::source::Source;

use proptest::prelude::*;

use super::placeholder::{Vocabulary, mask};
use super::{BlockExamples, code_block, judge};
use crate::check::clusters::ClusterChoice;
use crate::markdown::Code;

const PIECES: &str = r#"(\n#SBATCH |\n#!/bin/sh\n|\n!/bin/sh\n|\n#sbatch|\nsrun -|\nssh -t h |\nssh h "srun -|sbatch <<E\n|\nE\n|\n\$ |   #SBATCH |   #!/bin/sh|\n#PBS -|\n# Option 1|\$NSLOTS|–|“|│|\t|--time=|-p |\.\.\.|\{\{|\}\}|[-aXü1 \n"'`\\$<>()\[\]|:=@%#]){0,40}"#;

proptest! {
    #![proptest_config(base::seeded::config())]

    #[test]
    fn masking_moves_no_offset(text in PIECES) {
        let offsets = |text: &str| text.char_indices().map(|(at, c)| (at, c == '\n')).collect::<Vec<_>>();
        prop_assert_eq!(offsets(&mask(&text)), offsets(&text));
    }

    #[test]
    fn any_block_can_be_read_and_each_finding_lies_on_one_of_its_lines(text in PIECES) {
        let source = Source::new("a.md", format!("{text}\n"));
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let lines = starts.map(|start| source.span(source.line_around(start))).collect();
        let code = Code { text: source.text.clone(), lines, ..Code::default() };
        let mut found = BlockExamples::default();
        code_block::find(&code, false, &Vocabulary::new(&[]), &mut found);
        let judged = found.jobs.into_iter().flat_map(|mut job| judge::judge(&mut job, &ClusterChoice::Unknown).faults);
        for fault in found.faults.into_iter().chain(judged) {
            prop_assert!(!fault.span.text().contains('\n'), "{fault:?}");
        }
    }
}
