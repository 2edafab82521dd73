//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// buildOutput is what the other steps of a job print. Each format gets a word and a number.
var buildOutput = []string{
	"npm http fetch GET 200 https://packages.example.com/%[1]s/-/%[1]s-1.%[2]d.0.tgz %[2]dms (cache miss)",
	"npm \x1b[33mwarn\x1b[0m deprecated %s@1.%d.0: Please upgrade to version 2 or higher",
	"#12 3.%[2]d Get:%[2]d http://mirror.example.com/debian bookworm/main amd64 lib%[1]s amd64 1.%[2]d [%[2]d kB]",
	"#14 [%s 4/9] COPY --from=build /app/dist /srv/%d",
	"  \x1b[32m✓\x1b[39m \x1b[2mreturns an error when the %s has failed to load (%d ms)\x1b[22m",
	"\x1b[42m PASS \x1b[49m src/%s/index.test.ts (1.%d s)",
	"=== RUN   Test/%s_%d",
	"--- PASS: Test/%s (0.%ds)",
	"    %s_test.go:%d: request failed, retrying: connection refused",
	"    at Object.<anonymous> (/home/runner/work/shop/node_modules/%s/index.js:%d:17)",
	" %s.ts          |   91.5 |    80 |     100 | %d",
	"[INFO] Downloading from central: https://mirror.example.com/maven2/org/%[1]s/%[1]s-%[2]d.pom",
	"+ cp -r dist/%s /tmp/%d && echo done",
	`{"level":"info","msg":"%s started","pid":%d}`,
}

// buildTrouble is the same for messages that begin as Pulumi's do.
var buildTrouble = []string{
	"error: could not compile `%s` due to %d previous errors\n",
	"warning: unused variable: `%s`\n  --> src/main.rs:%d:9\n",
	"Error: %s failed with exit code %d",
}

// A jobLog writes lines as GitHub Actions does.
type jobLog struct {
	out     *bufio.Writer
	now     time.Time
	written int
	random  *rand.Rand
}

// writeLog writes a CI log of about size bytes, without holding it in memory. Amid the output of other programs it has
// a diff that replaces the resources that have lost their name in the first service of writeTypical's stack dev.
func writeLog(path string, size int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	log := &jobLog{
		out: bufio.NewWriter(file), now: time.Date(2026, time.March, 1, 10, 0, 0, 0, time.UTC),
		random: rand.New(rand.NewPCG(1, 1)),
	}
	log.fillTo(size / 3 * 2)
	log.printDiff()
	log.fillTo(size)
	return errors.Join(log.out.Flush(), file.Close())
}

func (l *jobLog) printf(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		l.now = l.now.Add(1237 * time.Microsecond)
		n, _ := fmt.Fprintln(l.out, l.now.Format("2006-01-02T15:04:05.0000000Z"), line) // Flush reports it
		l.written += max(n, 1)
	}
}

func (l *jobLog) fillTo(size int) {
	words := strings.Fields("billing cache client order parser queue router search server")
	l.printf("##[group]Run make build test")
	for l.written < size {
		formats := buildOutput
		if l.random.IntN(100) == 0 {
			formats = buildTrouble
		}
		l.printf(formats[l.random.IntN(len(formats))], words[l.random.IntN(len(words))], l.random.IntN(1000))
	}
}

func (l *jobLog) printDiff() {
	s := statetest.New("dev")
	service(s, "dev-000000")
	l.printf("##[group]Run pulumi preview --diff\nPreviewing update (dev):")
	l.printf("  pulumi:pulumi:Stack: (same)\n    [urn=%s]", s.Root().URN)
	replaced := 0
	for _, r := range s.Resources {
		if r.Type == statetest.Role && r.Inputs["name"] == nil {
			replaced++
			l.printf("\x1b[38;5;13m    +-%s: (replace)\x1b[0m\n        [id=%s]\n        [urn=%s]", r.Type, r.ID, r.URN)
			l.printf("\x1b[33m      ~ name: \x1b[0m%q => %q", r.Outputs["name"], r.URN.Name()+"-fffffff")
		}
	}
	l.printf("Resources:\n    +-%d to replace\n    %d unchanged", replaced, len(s.Resources)-replaced)
}
