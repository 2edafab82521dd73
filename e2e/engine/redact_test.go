package engine

import (
	"strings"
	"testing"
)

func TestARedactedCopyShowsTheFaultAndCannotBeImported(t *testing.T) {
	p := damaged(t)
	before := p.Export()
	p.Write("preview.json", p.Pulumi("preview", "--json").Stdout)
	p.Doctor("redact", "--stack", "dev", "--preview", "preview.json", "--keep-names", "-o", "shared.json").
		Exits(0).Says("scans as the original does")
	p.Doctor("explain", "shared.preview.json", "--state", "shared.json").Exits(1).Says("autoname-missing")
	p.Doctor("redact", p.Checkpoint(), "-o", "checkpoint.json").Exits(0)

	for _, file := range []string{"shared.json", "checkpoint.json"} {
		for _, flags := range []string{"", "--force", "--force --disable-integrity-checking"} {
			refused := p.TryPulumi(append([]string{"stack", "import", "--file", file}, strings.Fields(flags)...)...)
			if refused.Says("cannot unmarshal string"); refused.Code == 0 {
				t.Errorf("Pulumi took the copy: %s", refused)
			}
		}
		p.Doctor("import", file, "--stack", "dev", "--discard-newer", "--write", "--yes").Exits(2).Says("redacted copy")
	}
	wantUnchanged(p, before)
}
