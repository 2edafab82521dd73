package cloud

import (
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
	p.Doctor("scan", "--stack", elsewhere).Says(foreignKey, "the key is that of "+dev, "`stack-doctor recover --stack ")

	p.Doctor("edit", "secrets-provider", "--organization", "wrong", "--stack", elsewhere, "--write", "--yes").Exits(2)
	if p.service.Imports(elsewhere) != 0 {
		t.Fatal("a state with a wrong name was imported")
	}
	p.Recover("--stack", elsewhere).Has("secrets-provider import preview").Take()
	p.wantOwnKey(elsewhere)
}

func TestTheKeyOfACopiedState(t *testing.T) {
	p := deployed(t)
	p.put(elsewhere, p.Export())
	p.Doctor("scan", "--stack", elsewhere).Says(foreignKey, "until `pulumi up --stack "+elsewhere+"` has run")
	p.Recover("--stack", elsewhere).Has("")
	p.Pulumi("up", "--yes", "--skip-preview", "--stack", elsewhere)
	p.service.Rename(dev, "gone/shop/dev")
	p.wantOwnKey(elsewhere)
}

func TestAKeyThatWentWithItsStack(t *testing.T) {
	p := deployed(t)
	p.put(elsewhere, p.Export())
	p.service.Rename(dev, "gone/shop/dev")
	moved := p.Recover("--stack", elsewhere).Has("secrets-provider import preview")
	p.TakeSteps(moved.Steps[0])
	p.Paste(moved.Steps[1].Commands[0]).Exits(2).Says("Nothing was imported")

	p.Recover("--stack", elsewhere, "--lost-key").Has("drop-secrets import new-key refresh preview").Take()
	p.Pulumi("up", "--yes", "--skip-preview", "--stack", elsewhere)
	p.wantOwnKey(elsewhere)
}
