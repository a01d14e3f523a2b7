// What the copy button puts on the clipboard.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launch, open, publish } from "./harness.js";

/** @type {[label: string, code: string, copied: string][]} */
const SESSIONS = [
  ["console", "$ cat job.sh\n#!/bin/bash\n#SBATCH -n 1\n\nsrun ./solve", "cat job.sh"],
  ["bash", "$ cat job.sh\n#!/bin/sh\nls\n$ sbatch job.sh\nSubmitted", "cat job.sh\nsbatch job.sh"],
  ["bash", "$ cat env.sh\n# settings\nmodule load gcc", "cat env.sh"],
  ["bash", "$ for i in 1 2; do\n  echo $i\n\ndone\n1\n2", "for i in 1 2; do\n  echo $i\n\ndone"],
  ["", "$ for i in 1 2; do\n>   echo $i\n> done\n1\n2", "for i in 1 2; do\n  echo $i\ndone"],
  ["sh", "$ while true\n$ do date\n$ done", "while true\ndo date\ndone"],
  ["sh", "$ if [ -f x ]; then\n  ls\nfi\nx\n$ pwd\n/home", "if [ -f x ]; then\n  ls\nfi\npwd"],
  ["sh", "$ if true; then ls; fi\nx", "if true; then ls; fi"],
  ["sh", "$ f() {\n  ls\n}\n$ f\nx", "f() {\n  ls\n}\nf"],
  ["sh", "$ a=(\n  1\n)\n$ ls\nx", "a=(\n  1\n)\nls"],
  ["zsh", "me@mac ~ % for i in 1; do\nfor> ls\nfor> done\nx", "for i in 1; do\nls\ndone"],
  ["csh", "% foreach i (1 2)\nforeach? echo $i\nforeach? end\n% ls", "foreach i (1 2)\necho $i\nend\nls"],
  ["bash", '$ echo "a\n\nb"\na\n\nb', 'echo "a\n\nb"'],
  ["bash", "$ sinfo |\n  sort\nbatch", "sinfo |\n  sort"],
  ["bash", "$ cat <<E\n> a\n>\n>   b\n> E\na", "cat <<E\na\n\n  b\nE"],
  ["bash", "$ cat > x.fa <<E\n> one\nACGT\nE\n$ ls\nx.fa", "cat > x.fa <<E\n> one\nACGT\nE\nls"],
  ["bash", "$ sbatch <<E\n#!/bin/sh\n#SBATCH -n 1\nE\nSubmitted", "sbatch <<E\n#!/bin/sh\n#SBATCH -n 1\nE"],
  ["bash", "$ srun ./solve \\\n    > run.log", "srun ./solve \\\n    > run.log"],
  ["bash", "$ srun \\\n> -n 2 \\\n> ./solve\nok", "srun \\\n-n 2 \\\n./solve"],
  ["bash", "$ gcc a.c\n# run it\n./a.out", "gcc a.c\n# run it\n./a.out"],
  ["console", "$ module load gcc\n# then\nsrun ./solve", "module load gcc\n# then\nsrun ./solve"],
  ["bash", "$ gcc --version\ngcc (GCC) 12.2.0\n$ make\ngcc -c a.c", "gcc --version\nmake"],
  ["bash", "$ cd work\nmake all", "cd work\nmake all"],
  ["", "# first\n$ ls\nx\n\n# second\n$ pwd\n/home", "# first\nls\n# second\npwd"],
  ["console", "$ ./latency\n# Size  Time\n1  0.2", "./latency"],
  ["console", "$ diff a b\n1c1\n< x\n---\n> y", "diff a b"],
  ["console", "$ curl -O x\n  % Total  % Received", "curl -O x"],
  ["console", "$srun -n 1 hostname\nn001", "srun -n 1 hostname"],
  ["bash", "$srun -n 1 hostname\nn001\n$squeue", "srun -n 1 hostname\nsqueue"],
  ["console", "# apt install tree\nReading package lists... Done", "apt install tree"],
  ["bash", "# apt update\nHit:1 stable\n# ls /root\nx", "apt update\nls /root"],
  ["console", "$ su\nPassword:\n# dnf install tree\nComplete!", "su\ndnf install tree"],
  ["console", "# mount /dev/sdb /mnt\n# df -h\nFilesystem  Size", "mount /dev/sdb /mnt\ndf -h"],
  ["console", "# load the compiler\n$ module load gcc\n$", "# load the compiler\nmodule load gcc"],
  ["bash", "% module list\nNo modules loaded", "module list"],
  ["bash", "(laptop)$> ssh birch\n[me@birch|~]$ ls\nx", "ssh birch\nls"],
  ["bash", "me@birch:~$ls\nx", "ls"],
  ["console", "➜  work git:(main) ✗ ls\nx", "ls"],
  ["console", "PS C:\\Users\\me> ssh birch\nWelcome", "ssh birch"],
  ["bash", "$ apptainer shell x.sif\nApptainer> ls\nx", "apptainer shell x.sif\nls"],
  ["bash", "srun -n 2 \\  \n  -c 1 \\ # cores\n  ./solve", "srun -n 2 \\\n  -c 1 \\\n  ./solve"],
  ["python", ">>> for i in a:\n...     f(i)\n...\n1", "for i in a:\n    f(i)"],
];

/** @type {[label: string, code: string][]} */
const OTHERS = [
  ["bash", "% Get a handle to the cluster\nc = parcluster;\n% make plot\nplot(x)"],
  ["bash", "% make plot\nplot(x)"],
  ["console", "% export results\nsave('x.mat');"],
  ["", "% settings\nthreads 4"],
  ["bash", "$"],
  ["console", "me@birch:~$"],
  ["console", "salloc: Granted job allocation 1\nme@n001:~$"],
  ["console", "Submitted batch job 1"],
  ["python", ">>>"],
  ["bash", "#!/bin/bash\n#SBATCH -n 1\n$ module load gcc\n./solve"],
  ["bash", "$ nano job.sh\n#!/bin/bash\n./solve"],
  ["bash", "$ cat > notes\nfirst line"],
  ["bash", "$ ls\nx\n# then\n./solve"],
  ["bash", "$ gcc a.c\n# then\nsolve input"],
  ["bash", "$ salloc -n 1\nsrun ./solve"],
  ["bash", "$ git clone solver.git\ncd solver\nmake"],
  ["bash", "$ make\nmake install"],
  ["bash", "$ pip install numpy\npip install scipy"],
  ["bash", "$ ./configure --prefix=/opt\n    --with-mpi"],
  ["bash", "$ for i in 1 2; do\n  echo $i\n1\n2"],
  ["bash", "$ cat <<E\na\n$ ls"],
  ["bash", "$ ./solve \\\n> run.log"],
  ["bash", "$ python\n>>> 1 + 1\n2"],
  ["bash", "# make the folder\nmkdir x"],
  ["bash", "# module load gcc\n# make"],
  ["bash", "# apt install tree\npip install tree"],
  ["bash", "python=/opt/python\n$python run.py"],
  ["bash", "$EDITOR job.sh"],
  ["bash", "sort data\n> sorted"],
  ["", "> This is a quotation\nand its second line"],
  ["matlab", ">> for i = 1:2\ndisp(i)\nend"],
  ["julia", "julia> ]\n(@v1) pkg> add Example"],
];

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Host} */
let site;

/** @param {string[][]} blocks */
const page = (blocks) => blocks.map(([label, code]) => `~~~${label}\n${code}\n~~~\n`).join("\n");

before(async () => {
  site = await publish({
    "content/index.md": "~~~bash\nsrun -n 2 \\ # (1)!\n  ./solve\n~~~\n\n1. Two ranks\n\n~~~\n\n~~~\n",
    "content/sessions.md": page(SESSIONS),
    "content/others.md": page(OTHERS),
  });
  browser = await launch();
});

after(async () => {
  await browser.close();
  await site.close();
});

/**
 * Presses each copy button of a page, and reads the clipboard after each.
 * @param {string} path
 */
async function copies(path) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const tab = await open(browser, site.url + path, { permissions });
  await tab.locator(".cd-copy").first().waitFor({ state: "attached" });
  const texts = [];
  for (const button of await tab.locator(".cd-copy").all()) {
    await button.click();
    await button.and(tab.locator("[data-copied]")).waitFor();
    texts.push(await tab.evaluate(() => navigator.clipboard.readText()));
  }
  assert.deepEqual(tab.faults, []);
  await tab.close();
  return texts;
}

test("of a session, only what was typed is copied", async () => {
  assert.deepEqual(
    await copies("sessions/"),
    SESSIONS.map(([, , copied]) => copied),
  );
});

test("a block that is not surely a session is copied whole", async () => {
  assert.deepEqual(
    await copies("others/"),
    OTHERS.map(([, code]) => code),
  );
});

test("an annotation after a backslash is left out, and an empty block has no button", async () => {
  assert.deepEqual(await copies(""), ["srun -n 2 \\\n  ./solve"]);
});
