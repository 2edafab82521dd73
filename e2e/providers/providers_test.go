// Package providers tests stack-doctor on Terraform's real tls and random providers, which need no cloud.
package providers

import (
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/advice"
	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const (
	certificate = `
key: {type: "tls:index/privateKey:PrivateKey", properties: {algorithm: ECDSA}, options: {}}
ca:
  type: tls:index/selfSignedCert:SelfSignedCert
  options: {}
  properties:
    keyAlgorithm: ECDSA
    privateKeyPem: ${key.privateKeyPem}
    isCaCertificate: true
    validityPeriodHours: 87600
    allowedUses: [cert_signing]
    subjects: [{commonName: shop}]`
	randomValues = `
suffix: {type: "random:index/string:String", properties: {length: 8, special: false}, options: {}}
password: {type: "random:index/password:Password", properties: {length: 16}, options: {}}
pet: {type: "random:index/pet:Pet", options: {}}`
)

// withOwnProvider gives each resource of a program an explicit provider.
func withOwnProvider(pkg, program string) string {
	return `own: {type: "pulumi:providers:` + pkg + `"}` +
		strings.ReplaceAll(program, "options: {}", `options: {provider: "${own}"}`)
}

// deployed returns a project in which version 3.1.0 of tls or random has deployed the program.
func deployed(t *testing.T, program string) *harness.Project {
	t.Helper()
	p, pkg := harness.NewTerraform(t, []string{advice.OtherStack}), "random"
	if strings.Contains(program, "tls:") {
		pkg = "tls"
	}
	p.UseTerraform(pkg, "3.1.0")
	p.Deploy(program)
	return p
}

func up(p *harness.Project, flags ...string) {
	p.Helper()
	p.Pulumi(append([]string{"up", "--yes", "--skip-preview"}, flags...)...)
}

func TestAdvice(t *testing.T) {
	t.Parallel()
	watch := func(p *harness.Project) advice.Watch { return p.WatchEntries() }
	advice.World{Start: deployed, Watch: watch}.Run(t, slices.Concat(scenarios, errorScenarios))
}

func TestAllAdviceHasAScenario(t *testing.T) {
	advice.WantCoverage(t, slices.Concat(scenarios, errorScenarios), advice.OnProviders)
}

func upgradeTLS(p *harness.Project) {
	p.UseTerraform("tls", "4.3.0")
	advice.Edit(p, "keyAlgorithm: ECDSA", "") // the new version works it out, and refuses it
}

var (
	keepCertificate = advice.Way{Name: "edit", Take: func(u *advice.User) {
		text := func() any { return u.Stored(u.Checkpoint()).Find("ca").Outputs["certPem"] }
		before := text()
		u.Steps()
		u.Doctor("explain", "--stack", "dev").Exits(0)
		up(u.Project)
		if text() != before {
			u.Error("the certificate has changed")
		}
	}}
	stayBehind = advice.Way{Name: "stay", Take: func(u *advice.User) {
		u.Says("changes from version 3.1.0 to 4.3.0")
		u.Says("stay on version 3.1.0")
		u.UseTerraform("tls", "3.1.0")
		u.Program(certificate)
	}}
)

var scenarios = []advice.Scenario{
	{
		Cause: "provider-upgraded", Program: certificate, Arrange: upgradeTLS,
		Ways: []advice.Way{keepCertificate, stayBehind},
	},
	{
		Cause: "provider-upgraded", Program: certificate, Arrange: upgradeTLS,
		Forms: []advice.Form{advice.Export, advice.NoState, advice.DiffAlone}, Ways: []advice.Way{keepCertificate},
	},
	{
		Cause: "provider-upgraded", Name: "an explicit provider", Program: withOwnProvider("tls", certificate),
		Arrange: upgradeTLS, Ways: []advice.Way{keepCertificate},
	},
	{
		Cause: "property-changed", Name: "a version that the state has already", Program: certificate,
		Arrange: func(p *harness.Project) {
			upgradeTLS(p)
			p.Doctor("edit", "provider-version", "--type", "pulumi:providers:tls", "--to", "4.3.0",
				"--stack", "dev", "--write", "--yes").Exits(0).Says("now runs version 4.3.0, in place of 3.1.0")
		},
		Ways: []advice.Way{keepCertificate},
	},
	{
		Cause: "unexplained", Name: "a version that the preview hides", Program: withOwnProvider("tls", certificate),
		Arrange: upgradeTLS, Forms: []advice.Form{advice.NoState}, Ways: []advice.Way{keepCertificate},
	},
}

func TestARefreshBeforeTheUpdateUndoesTheEdits(t *testing.T) {
	t.Parallel()
	p := deployed(t, certificate)
	upgradeTLS(p)
	p.Pursue(p.Doctor("explain", "--stack", "dev").Says("update before you refresh").Lines().Steps()...)
	p.Pulumi("refresh", "--yes", "--skip-preview")
	p.WantCauses("provider-upgraded state-damage ca")
}

func TestAChangeBesideAnUpgradeIsNotBlamedOnIt(t *testing.T) {
	t.Parallel()
	p := deployed(t, randomValues)
	p.UseTerraform("random", "3.9.0")
	advice.Edit(p, "length: 8", "length: 9")
	p.Write("diff.txt", p.Pulumi("preview", "--diff").Stdout)
	p.Doctor("explain", "--stack", "dev").Says("1. property-changed: real", "from version 3.1.0 to 3.9.0")
	p.Doctor("explain", "diff.txt").Says("1. property-changed", "from version 3.1.0 to 3.9.0")
}

func TestACleanUpgradeRaisesNothing(t *testing.T) {
	t.Parallel()
	p := deployed(t, randomValues)
	watch := p.WatchEntries()
	p.UseTerraform("random", "3.9.0")
	p.WantCauses()
	p.Doctor("scan", "--stack", "dev").Exits(0).Says("0 errors, 0 warnings")
	up(p, "--refresh", "--run-program")
	p.Doctor("scan", "--stack", "dev").Exits(0).Says("0 errors, 0 warnings")
	watch.WantNoHarm()
}

func TestRestoreCuresADowngrade(t *testing.T) {
	t.Parallel()
	p := deployed(t, randomValues)
	watch := p.WatchEntries()
	p.Write("older.json", p.Export())
	p.UseTerraform("random", "3.9.0")
	up(p, "--refresh", "--run-program")
	p.UseTerraform("random", "3.1.0")
	p.TryPulumi("preview").Exits(1).Says("cannot be downgraded")

	p.Doctor("restore", "--from", "older.json", "--overwrite", "--all", "--stack", "dev", "--write", "--yes").Exits(0)
	p.WantNothingDestroyed()
	p.RefreshAndUpdate()
	watch.WantNoHarm()
}

// A refresh does not run the program, so it starts the version that the state asks for. Only the new one has numeric.
func TestProviderVersionChangesWhatRuns(t *testing.T) {
	t.Parallel()
	for name, program := range map[string]string{
		"default": randomValues, "explicit": withOwnProvider("random", randomValues),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := deployed(t, program)
			watch := p.WatchEntries()
			newVersionRuns := func() bool {
				p.Pulumi("refresh", "--yes", "--skip-preview")
				return p.Stored(p.Checkpoint()).Find("suffix").Outputs["numeric"] != nil
			}
			before := newVersionRuns()
			p.Doctor("edit", "provider-version", "--type", "pulumi:providers:random", "--to", "3.9.0",
				"--stack", "dev", "--write", "--yes").Exits(0)
			if after := newVersionRuns(); before || !after {
				t.Fatalf("the new version runs before the edit: %t, and after it: %t", before, after)
			}
			p.UseTerraform("random", "3.9.0")
			p.WantPlan()
			up(p)
			watch.WantNoHarm()
		})
	}
}

func TestTheOtherEditsWorkUnderAParameterizedProvider(t *testing.T) {
	t.Parallel()
	p := deployed(t, randomValues+"\n"+`own: {type: "pulumi:providers:random"}`)
	id := p.Stored(p.Checkpoint()).Find("pet").ID
	p.Write("state.json", p.Export())
	for _, edit := range []string{
		"provider --name pet --to own", "rename --name pet --to animal", "rename --name own --to mine",
		"protect --name animal", "retain --name animal", "forget --name password",
	} {
		p.Doctor(strings.Fields("edit " + edit + " state.json --write")...).Exits(0)
	}
	p.Doctor("list", "state.json", "--provider", "mine").Exits(0).Says("animal")
	p.Pulumi("stack", "import", "--file", "state.json")
	advice.Edit(p, "own:", "mine:", `pet: {type: "random:index/pet:Pet", options: {}}`,
		`animal: {type: "random:index/pet:Pet", options: {provider: "${mine}", protect: true, retainOnDelete: true}}`)
	p.WantPlan("create password")
	p.RefreshAndUpdate()
	if now := p.Stored(p.Checkpoint()).Find("animal").ID; now != id {
		t.Errorf("the pet %s is now %s", id, now)
	}
}
