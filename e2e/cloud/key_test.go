package cloud

import (
	"strings"
	"testing"
)

const (
	foreignKey = "secret-key-foreign"
	elsewhere  = "other-org/shop/dev"
)

func (p project) wantOwnKey(stack string) {
	p.Helper()
	p.wantSilentOn(p.Doctor("scan", "--stack", stack).Exits(0), foreignKey)
	p.Pulumi("stack", "export", "--show-secrets", "--stack", stack).Says(secret)
	p.Pulumi("preview", "--expect-no-changes", "--stack", stack)
}

func TestTheKeyAfterARename(t *testing.T) {
	p := deployed(t)
	p.service.Rename(dev, elsewhere)
	p.TryPulumi("preview", "--stack", elsewhere).Exits(1).Says("404")
	p.Doctor("scan", "--stack", elsewhere).Says(foreignKey, "the key is that of "+dev, "set `owner`")

	export := p.Pulumi("stack", "export", "--stack", elsewhere).Stdout
	importAs := func(owner string) int {
		p.Write("export.json", strings.Replace(export, `"owner": "`+Organization, `"owner": "`+owner, 1))
		dryRun := p.Doctor("import", "export.json", "--stack", elsewhere).Says("--discard-newer")
		p.Log(dryRun)
		return p.Doctor("import", "export.json", "--stack", elsewhere, "--discard-newer", "--write", "--yes").Code
	}
	if importAs("misspelt") == 0 || p.service.Imports(elsewhere) != 0 {
		t.Fatal("a state with a wrong name was imported")
	}
	if importAs("other-org") != 0 {
		t.Fatal("the corrected state was not imported")
	}
	p.wantOwnKey(elsewhere)
}

func TestTheKeyOfACopiedState(t *testing.T) {
	p := deployed(t)
	p.put(elsewhere, p.Export())
	p.Doctor("scan", "--stack", elsewhere).Says(foreignKey, "until `pulumi up --stack "+elsewhere+"` has run")
	p.Pulumi("up", "--yes", "--skip-preview", "--stack", elsewhere)
	p.service.Rename(dev, "gone/shop/dev")
	p.wantOwnKey(elsewhere)
}
