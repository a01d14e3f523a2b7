//! Values, tables and diagrams in pages, and what is generated for a cluster.

use serde_json::{Value, json};

use crate::support::{BIRCH, Site, files_in};

/// The article of a page of Birch.
fn rendered(markdown: &str) -> String {
    with_spec(BIRCH, markdown).build().article("birch/")
}

fn with_spec(spec: &str, markdown: &str) -> Site {
    Site::new()
        .page("birch/cluster.toml", spec)
        .page("birch/index.md", format!("# Birch\n\n{markdown}\n"))
}

fn without_tags(html: &str) -> String {
    html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
}

/// Each row of the tables in `html`, with `|` between its cells.
fn rows(html: &str) -> Vec<String> {
    let row = |row: &str| {
        let cells = row[..row.find("</tr>").unwrap()].replace("</th>", "|").replace("</td>", "|");
        without_tags(&format!("<{cells}")).trim_end_matches('|').to_owned()
    };
    html.split("<tr").skip(1).map(row).collect()
}

/// The one finding for a page of Birch: its line, column and rule, then its message and help.
fn fault(markdown: &str) -> (String, String) {
    let findings = with_spec(BIRCH, markdown).check().exits(1).findings();
    let [finding] = findings.as_slice() else { panic!("{findings:#?}") };
    let text = |key: &str| finding[key].as_str().unwrap_or("").to_owned();
    let place = format!("{}:{} {}", finding["line"], finding["column"], text("rule"));
    (place, format!("{}; {}", text("message"), text("help")))
}

#[test]
fn values_print_in_words_and_through_filters() {
    let cases = [
        ("cluster.totals.nodes", "128"),
        ("cluster.totals.cores | thousands", "15,872"),
        ("cluster.partitions.batch.max_time", "2 days"),
        ("cluster.partitions.batch.max_time | slurm", "2-00:00:00"),
        ("cluster.nodes.standard.usable_memory | slurm", "240G"),
        ("cluster.nodes.standard.cores_per_node / 2", "64"),
        ("cluster.nodes.standard.count-20", "100"),
        ("cluster.nodes.standard.features", "milan, hdr"),
        ("cluster.partitions | list(last=\"or\")", "batch, debug or gpu"),
        ("clusters.birch.nodes[\"accelerated\"].gpus[0].type | upper", "A100"),
        ("cluster.partitions.gpu.default_time | default(value=\"unknown\")", "unknown"),
        ("site.title ~ \" | for\"", "Docs | for"),
    ];
    let page: String = cases.iter().map(|(code, _)| format!("Is {{{{ {code} }}}}.\n\n")).collect();
    let text = without_tags(&rendered(&page));
    let printed: Vec<&str> =
        text.lines().filter_map(|line| line.strip_prefix("Is ")?.strip_suffix('.')).collect();
    assert_eq!(printed, cases.map(|(_, value)| value));
}

#[test]
fn a_key_may_hold_dashes() {
    let spec = "name = 'B'\npartitions.gpu-dev.max_nodes = 2\n";
    let site = with_spec(spec, "Up to {{ cluster.partitions.gpu-dev.max_nodes * 4 }}.").build();
    assert!(site.article("birch/").contains("Up to 8."));
}

#[test]
fn a_misspelt_key_is_an_error_at_the_key_even_behind_a_default() {
    for end in ["", " | default(value=1)", " if true else 0"] {
        let (place, words) =
            fault(&format!("Up to {{{{ cluster.partitions.bacth.max_time{end} }}}}."));
        assert_eq!(place, "3:29 undefined-value");
        assert_eq!(words, "`cluster.partitions` has no `bacth`; did you mean `batch`?");
    }
}

#[test]
fn no_sentence_is_published_with_a_hole_in_it() {
    for (code, rule, words) in [
        ("cluster.partitions.gpu.default_time", "undefined-value", "is not given"),
        ("cluster.partitions.gpu.default_time ~ \"!\"", "undefined-value", "is not given"),
        ("cluster.partitions.gpu", "invalid-expression", "a table of keys"),
        ("cluster.name | slurm", "invalid-expression", "not an exact duration"),
        ("cluster.name | uper", "invalid-expression", "did you mean `upper`?"),
        ("cluster.name +", "invalid-expression", ""),
    ] {
        let found = fault(&format!("It is {{{{ {code} }}}}."));
        assert!(found.0.starts_with("3:") && found.0.ends_with(rule), "{code}: {found:?}");
        assert!(found.1.contains(words), "{code}: {found:?}");
    }
}

#[test]
fn a_page_cannot_make_an_expression_grow_without_end() {
    let doubling = " | replace(from=\"\", to=\"abcdefgh\")".repeat(40);
    assert!(fault(&format!("A {{{{ site.title{doubling} }}}}")).1.contains("limit"));
    assert!(fault("A {{ site.title ~ [x for x in range(end=9)] }}").1.contains("cannot loop"));
}

#[test]
fn an_unreadable_spec_is_reported_once_and_not_at_each_use() {
    let page = "{{ cluster.name }} {{ clusters.birch.name }}\n\n{{ <partitions /> }}";
    assert_eq!(with_spec("name = ", page).check().exits(1).places().len(), 1);
}

#[test]
fn a_table_drops_empty_columns_and_shows_a_dash_for_what_is_unknown() {
    let html = rendered("{{ <partitions /> }}");
    assert_eq!(
        rows(&html)[..3],
        [
            "Partition|Nodes|Time limit|Cores per node|Memory per node|GPUs per node|\
             Max nodes per job|Max memory per node|Default time|Allowed QoS",
            "batch default|120|2 days|128|240 GiB|none|32|–|1 hour|normal, long",
            "debug|4|30 minutes|128|240 GiB|none|2|120 GiB|–|–",
        ]
    );
    assert!(html.contains(
        r#"<tr id="partition-debug" data-fact="birch/partitions/debug" data-limits="3">"#
    ));
}

#[test]
fn rows_and_columns_can_be_chosen_renamed_and_turned() {
    let call = r#"<partitions rows="gpu, d*" columns="max_time=Longest, totals.cores, billing""#;
    assert_eq!(
        rows(&rendered(&format!("{{{{ {call} /> }}}}\n\n{{{{ {call} transpose={{true}} /> }}}}"))),
        [
            "Partition|Longest|Cores in all",
            "gpu|24 hours|512",
            "debug|30 minutes|512",
            "Partition|gpu|debug",
            "Longest|24 hours|30 minutes",
            "Cores in all|512|512",
        ]
    );
}

#[test]
fn a_wrong_name_in_a_call_gets_a_suggestion() {
    for (call, rule, meant) in [
        ("partition", "unknown-component", "partitions"),
        ("partitions row=\"gpu\"", "invalid-component", "rows"),
        ("partitions rows=\"gpus\"", "invalid-component", "gpu"),
        ("partitions columns=\"maxtime\"", "invalid-component", "max_time"),
        ("partitions cluster=\"brich\"", "invalid-component", "birch"),
        ("node_diagram node=\"standart\"", "invalid-component", "standard"),
    ] {
        let found = fault(&format!("{{{{ <{call} /> }}}}"));
        assert!(found.0.starts_with("3:") && found.0.ends_with(rule), "{call}: {found:?}");
        assert!(found.1.ends_with(&format!("did you mean `{meant}`?")), "{call}: {found:?}");
    }
}

#[test]
fn the_limits_of_a_partitions_own_qos_are_shown_as_its_limits() {
    let spec = "name = 'B'\nqos.p = { max_nodes = 4, max_time = '9 days' }\n\
                partitions.a = { qos = 'p', max_nodes = 'unlimited', max_time = '1 day' }\n";
    let html = with_spec(spec, "{{ <partitions /> }}").build().article("birch/");
    assert_eq!(rows(&html), ["Partition|Time limit|Max nodes per job", "a|1 day|4"]);
}

#[test]
fn ids_stay_unique_links_reach_rows_and_assets_load_once() {
    let page = "## partition-gpu\n\n{{ <partitions /> }}\n\n{{ <partitions /> }}\n\n[x](#partition-debug_1)";
    let site = with_spec(BIRCH, page);
    assert_eq!(site.check().exits(0).rules(), [""; 0]);
    let html = site.build().article("birch/");
    let mut ids: Vec<&str> =
        html.split(" id=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    let count = ids.len();
    ids.sort_unstable();
    ids.dedup();
    assert_eq!(ids.len(), count);
    assert_eq!(html.matches("tables.js").count(), 1);
}

#[test]
fn the_reason_of_an_allowance_stands_beside_its_figure() {
    let wrong = BIRCH.replace("nodes = 128", "nodes = 130");
    let finding = with_spec(&wrong, "").check().exits(1).findings().remove(0);
    let allow = format!(
        "[[allow]]\nrule = {}\nat = 'stated.nodes'\nreason = 'Two are spares.'",
        finding["rule"]
    );
    let html = with_spec(&format!("{wrong}\n{allow}"), "{{ <hardware columns=\"count\" /> }}")
        .build()
        .article("birch/");
    assert!(
        html.contains(
            r##"128<sup class="cd-mark" data-search-exclude><a href="#hardware-table-note-1""##
        ),
        "{html}"
    );
    assert!(
        html.contains(r#"<li id="hardware-table-note-1">Published as 130. Two are spares.</li>"#)
    );
}

#[test]
fn nothing_hidden_or_withheld_reaches_any_file() {
    let spec = r#"name = "B"
cpus.zzcpu = { hidden = true, cores = 4 }
features.zzfeature.hidden = true
login_hosts = { zzlogin.hidden = true, door = { via = "zzlogin" } }
filesystems = { zzfs.hidden = true, home = { nodes = ["zznode", "open"], recommended_for = ["zzpart"] } }
timeline = [{ date = "2020", event = "zzevent", hidden = true }]
networks.net.cells = { zzcell = { hidden = true, count = 1 }, cell = { count = 2 } }
qos = { zzqos = { hidden = true, default = true, max_nodes = 2 }, long = { partitions = ["zzpart", "all"] } }
[nodes]
zznode = { hidden = true, hosts = "zzhost[1-2]", features = ["zzrare"], gpus = [{ type = "zzgpu", count = 1 }] }
open = { hosts = "zzname[1-4]", hide_hosts = true, cpu = "zzcpu", sockets = 1, features = ["zzfeature", "ib"], host_features = { top = "zzname1" } }
[partitions]
zzpart = { hidden = true, nodes = ["zznode"] }
all = { nodes = ["zznode", "open"], overlaps = ["zzpart"], allowed_qos = ["zzqos", "long"], submit_hosts = ["zzlogin", "door"] }
some = { hosts = "zzname[1-2]", qos = "zzqos" }
"#;
    let site = Site::new().page("b/cluster.toml", spec).build();
    assert!(site.article("b/").contains("partition-some"));
    for (path, bytes) in files_in(&site.path("public")) {
        let text = String::from_utf8_lossy(&bytes);
        let leak = text.match_indices("zz").map(|(at, _)| &text[at..]).find(|rest| {
            spec.match_indices("zz").any(|(at, _)| rest.starts_with(&spec[at..at + 4]))
        });
        assert!(leak.is_none(), "{path}: {:.60}", leak.unwrap());
    }
    site.write(
        "content/b/index.md",
        "{{ cluster.partitions.zzpart.node_count }} {{ cluster.nodes.open.hosts }}",
    );
    assert_eq!(site.check().exits(1).rules(), ["undefined-value"; 2]);
}

#[test]
fn required_options_and_processors_do_not_give_hidden_entries_away() {
    let spec = "name = 'B'\nqos.secretqos.hidden = true\ncpus.secretcpu.cores = 4\n\
                nodes.n = { hidden = true, cpu = 'secretcpu' }\n\
                scheduler.required_options = ['--qos=secretqos', '--account']\n\
                partitions.a.required_options = ['-q secretqos', '--qo=secretqos']\n";
    let site = Site::new().page("b/cluster.toml", spec).build();
    assert!(site.article("b/").contains("--account"));
    for (path, bytes) in files_in(&site.path("public")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("secret"), "{path}");
    }
}

#[test]
fn the_text_of_a_spec_stays_text() {
    let text = "</script><b x=\\\"1\\\">{{ 7 }} *a*";
    let spec = format!(
        "name = \"{text}\"\nsummary = \"{text}\"\ncpus.c = {{ model = \"{text}\", cores = 2 }}\n\
         nodes.\"{text}\" = {{ count = 1, cpu = 'c', sockets = 1, features = [\"{text}\"] }}\n\
         partitions.\"{text}\" = {{ nodes = [\"{text}\"], description = \"{text}\" }}\n"
    );
    let site = Site::new().page("b/cluster.toml", spec).build();
    for page in [site.read("public/b/index.html"), site.read("public/b/job-builder/index.html")] {
        assert!(page.contains("&lt;/script&gt;&lt;b x=") && page.contains("{{ 7 }} *a*"));
        assert!(!page.contains("<b x") && !page.contains("<em>a"));
    }
}

#[test]
fn a_cluster_without_a_page_gets_one_with_what_its_spec_gives() {
    let site = Site::birch().page("bare/cluster.toml", "name = 'Bare'\n").build();
    let headings = |url| -> Vec<String> {
        let html = site.article(url);
        html.split("<h2 id=\"")
            .skip(1)
            .map(|rest| rest[..rest.find('"').unwrap()].to_owned())
            .collect()
    };
    assert_eq!(
        headings("birch/"),
        ["partitions", "quality-of-service", "hardware", "node-features", "storage"]
    );
    assert_eq!(headings("bare/"), [""; 0]);
    assert!(site.article("bare/").contains("Bare"));
}

#[test]
fn every_component_takes_a_spec_with_only_a_name() {
    let names = "overview systems hardware processors gpus features partitions submission qos login_hosts \
                 filesystems local_storage network cells switches timeline discrepancies sources comparison \
                 node_diagram partition_diagram network_diagram cell_diagram job_builder";
    let page: String =
        names.split_whitespace().map(|name| format!("{{{{ <{name} /> }}}}\n\n")).collect();
    let html = with_spec("name = 'Bare'\n", &page).build().article("birch/");
    assert!(html.contains("Partitions of Bare: not published."));
}

#[test]
fn cluster_json_has_the_keys_of_the_spec_and_the_computed_figures() {
    let cluster: Value =
        serde_json::from_str(&Site::birch().build().read("public/birch/cluster.json")).unwrap();
    assert_eq!((&cluster["format"], &cluster["id"]), (&json!(1), &json!("birch")));
    assert_eq!(cluster["totals"]["cores"], 15872);
    assert_eq!(cluster["partitions"]["debug"]["node_count"], 4);
    assert_eq!(cluster["partitions"]["debug"].get("default_time"), None);
}

#[test]
fn the_comparison_has_a_row_for_each_cluster() {
    let site = Site::birch()
        .page("oak/cluster.toml", "name = 'Oak'\nstated.nodes = 7\n")
        .page("index.md", "# All\n\n{{ <comparison columns=\"nodes, max_time\" /> }}\n");
    let html = site.build().article("");
    assert_eq!(
        rows(&html),
        ["Cluster|Compute nodes|Longest time limit", "Birch|128|7 days", "Oak|7|–"]
    );
    assert!(html.contains("oak/\">Oak</a>"));
}

#[test]
fn a_diagram_says_in_words_what_it_shows() {
    let text = without_tags(&rendered(
        "{{ <partition_diagram /> }}\n\n{{ <node_diagram node=\"accelerated\" /> }}",
    ));
    for line in [
        "standard, 120 nodes: 4 in batch and debug; 116 in batch.",
        "accelerated, 8 nodes: all in gpu.",
        "1 socket (AMD EPYC 7713): 64 cores, 1 thread per core.",
        "GPUs: 4 × a100 (80 GiB).",
    ] {
        assert!(text.lines().any(|own| own == line), "{line}\n{text}");
    }
}

#[test]
fn a_diagram_of_absurd_figures_stays_small() {
    let spec = "name = 'B'\nnodes.a = { sockets = 99999, cores_per_socket = 99999, gpus = [{ count = 99999 }] }\n\
                networks.n.cells.c = { count = 99999, switches = [{ level = 'L1', count = 99999 }, { level = 'L2', count = 0 }] }\n";
    let page = "{{ <node_diagram /> }}\n\n{{ <network_diagram /> }}\n\n{{ <cell_diagram /> }}";
    let html = with_spec(spec, page).build().article("birch/");
    assert_eq!(html.matches("<svg").count(), 3);
    assert!(html.len() < 6000, "{html}");
}

#[test]
fn a_site_adds_components_and_feeds_them_from_data_files() {
    let component = "{% component apps(list, @cluster) %}<ul>{% for app in list %}\
                     <li>{{ app.name }} on {{ cluster.name }}</li>{% endfor %}</ul>{% endcomponent %}";
    let site = with_spec(
        BIRCH,
        "{{ <apps list={data.apps} /> }}\n\n{{ <data_table data={data.apps} /> }}",
    )
    .file("site.toml", "title = 'Docs'\n[data]\napps = 'apps.csv'\n")
    .file("apps.csv", "name,version\nR&D,4.10\n")
    .file("templates/apps.html", component);
    let html = site.build().article("birch/");
    assert!(html.contains("<ul><li>R&amp;D on Birch</li></ul>"));
    assert_eq!(rows(&html), ["Name|Version", "R&amp;D|4.10"]);
}

#[test]
fn every_faulty_template_is_reported_once_at_its_line() {
    let site = with_spec(BIRCH, "{{ <a /> }}\n\n{{ <partitions /> }}")
        .file("templates/a.html", "{% component a() %}\n{{ 1 + }}{% endcomponent %}")
        .file("templates/b.html", "\n\n{{ 1 | nothing }}")
        .file("templates/c.html", "{{ <a /> }}");
    let places = site.check().exits(1).places();
    let lines: Vec<&str> = places.iter().map(|place| &place[..place.rfind(':').unwrap()]).collect();
    assert_eq!(lines, ["templates/a.html:2", "templates/b.html:3"]);
}

#[test]
fn a_component_that_fails_points_to_both_the_call_and_the_template() {
    let site = with_spec(BIRCH, "{{ <a /> }}")
        .file("templates/a.html", "{% component a() %}\n{{ b }}{% endcomponent %}");
    let finding = site.check().exits(1).findings().remove(0);
    assert_eq!((&finding["file"], &finding["line"]), (&json!("content/birch/index.md"), &json!(3)));
    assert_eq!(
        (&finding["related"][0]["file"], &finding["related"][0]["line"]),
        (&json!("templates/a.html"), &json!(2))
    );
}
