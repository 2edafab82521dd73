package advice

import (
	"bytes"
	"compress/gzip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// The errors of the engine. Each scenario has Pulumi fail, and gives explain what it printed.

var (
	update       = []string{"up", "--yes"}
	directUpdate = []string{"up", "--yes", "--skip-preview"}
	updateRole   = append(slices.Clone(directUpdate), "--target", roleURN)
	importFile   = []string{"stack", "import", "--file", "file.json"}
	withAndAlone = []Form{Live, DiffAlone}
)

const (
	secretRole = `role: {type: "aws:iam/role:Role", properties: {note: {"fn::secret": hush-hush}}}`
)

// importOf is a scenario for a file that Pulumi will not import. The file protects assets, to show that it arrives.
func importOf(name string, save func(p *project, export string) string) Scenario {
	return Scenario{
		Cause: "import-unreadable", Name: name, Program: shop, Fails: importFile, Forms: []Form{ProgressAlone},
		Arrange: func(p *project) {
			p.Write("file.json", save(p, p.Edited(func(d *deployment) { d.Find("assets").Protect = true })))
		},
		Ways: []Way{{Take: func(u *User) {
			u.Says(name)
			u.Steps("FILE", "file.json", "STACK", "dev")
			if !u.Stored(u.Checkpoint()).Find("assets").Protect {
				u.Error("the file was not imported")
			}
		}}},
	}
}

func brokenCheckpoint(name string, content func(p *project) string) Scenario {
	return Scenario{
		Cause: "checkpoint-unreadable", Name: name, Program: shop, Fails: update, Forms: []Form{Live},
		Arrange: func(p *project) { p.Must(os.WriteFile(p.Checkpoint(), []byte(content(p)), 0o600)) },
	}
}

func integrityError(name string, damage func(*deployment), forms ...Form) Scenario {
	return Scenario{
		Cause: "integrity-error", Name: name, Program: shop, Arrange: corrupt(damage), Fails: update, Forms: forms,
	}
}

func deleteRoleLast(d *deployment) {
	role := *d.Find("role")
	d.Drop("role")
	d.Resources = append(d.Resources, role)
}

var stateErrors = []Scenario{
	integrityError("unknown provider", func(d *deployment) { d.Find("default").ID = "another" },
		Live, Export, DiffAlone),
	integrityError("comes after it", deleteRoleLast, Live),
	integrityError("duplicate", func(d *deployment) { d.Resources = append(d.Resources, *d.Find("assets")) }, Live),
	integrityError("missing resource", func(d *deployment) {
		d.Find("assets").Dependencies = append(d.Find("assets").Dependencies, roleURN+"-gone")
	}, Live),
	integrityError("deleted with", func(d *deployment) { d.Find("assets").DeletedWith = roleURN + "-gone" }, Live),
	{Cause: "integrity-error", Name: "missing parent", Program: nested, Arrange: drop("inner"), Fails: update},
	{
		Cause: "integrity-error", Name: "that takes a decision", Fails: update,
		Program: threeRegions + "\n" + `triplet: {type: "pulumi:providers:aws", properties: {region: us-east-2}}`,
		Arrange: drop("east"),
		Ways: []Way{{Take: func(u *User) {
			u.Follow(u.Once(u.Advice.Steps()[0]).Exits(1).Lines().Option(bringBack))
		}}},
	},
	{
		Cause: "integrity-error", Name: "in an import", Program: shop, Fails: importFile, Forms: []Form{ProgressAlone},
		Arrange: func(p *project) { p.Write("file.json", p.Edited(deleteRoleLast)) },
		Ways: []Way{{Take: func(u *User) {
			u.Says("advice to use --force: it then refuses to update the stack")
			forced := u.Fork(u.T)
			forced.Pulumi(append(importFile, "--force")...)
			forced.TryPulumi(update...).Says("snapshot integrity")
			u.Steps("FILE", "file.json", "STACK", "dev")
		}}},
	},
	importOf("UTF-16", func(p *project, export string) string {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(export)
		p.Must(err)
		return text
	}),
	importOf("byte order mark", func(_ *project, export string) string { return "\ufeff" + export }),
	importOf("compressed", func(p *project, export string) string {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write([]byte(export)) // Close reports it
		p.Must(w.Close())
		return packed.String()
	}),
	importOf("checkpoint", func(p *project, _ string) string {
		other := p.Fork(p.T)
		other.Corrupt(func(d *deployment) { d.Find("assets").Protect = true })
		return read(other, other.Checkpoint())
	}),
	brokenCheckpoint("empty", func(*project) string { return "" }),
	brokenCheckpoint("cut short", func(p *project) string { return read(p, p.Checkpoint())[:900] }),
	brokenCheckpoint("an export", (*project).Export),
	{
		Cause: "secrets-provider-missing", Program: secretRole, Fails: update,
		Arrange: corrupt(func(d *deployment) { d.SecretsProviders = nil }),
	},
	{
		Cause: "secret-undecryptable", Program: secretRole, Fails: update,
		Arrange: func(p *project) {
			p.Pulumi("config", "set", "--secret", "note", "theirs", "--stack", OtherStack)
			_, theirs, _ := strings.Cut(p.Read("Pulumi."+OtherStack+".yaml"), "secure: ")
			p.Corrupt(func(d *deployment) {
				d.Find("role").Outputs["note"].(map[string]any)["ciphertext"] = strings.Fields(theirs)[0]
			})
		},
		Ways: []Way{{Take: func(u *User) {
			u.Says("or taken from an older state of this one")
			u.Pursue("stack-doctor restore --from " + Older + " --overwrite --name role --stack dev")
		}}},
	},
}

const importedRole = `role: {type: "aws:iam/role:Role", properties: {name: kept, path: /}, options: {import: kept}}`

var refusedUpdates = []Scenario{
	{
		Cause: "stack-locked", Name: "by another machine", Program: shop, Fails: update, Forms: withAndAlone,
		Arrange: func(p *project) { lock(p, "dev", time.Now()) },
		Ways: []Way{cancelOnlyDev("once it has ended", func(u *User) {
			u.Says("process 1 of ci@runner")
			if commands := u.Advice.Commands(); commands != nil {
				u.Errorf("the update may be running, and the advice has %q", commands)
			}
			u.Prose("pulumi cancel")
		})},
	},
	{
		Cause: "stack-locked", Name: "by a killed update", Program: fixedRole("note: a", ""), Fails: update,
		Arrange: func(p *project) {
			Edit(p, "note: a", "note: b")
			p.KillUpdate("update hangs-after role")
		},
		Ways: []Way{cancelOnlyDev("as printed", func(u *User) {
			u.Says("the process has ended")
			u.Steps()
		})},
	},
	{
		Cause: "pending-operation", Program: shop, Warns: updateRole, About: "flour", Forms: []Form{Live, Export},
		Arrange: kill(shop+"\n"+`flour: {type: "aws:s3/bucket:Bucket"}`+"\n"+`sugar: {type: "aws:s3/bucket:Bucket"}`,
			"create hangs-after flour", "create hangs-after sugar"),
	},
	{
		Cause: "pending-operation", Name: "without the state", Program: shop, Warns: updateRole, About: "flour",
		Forms:   []Form{ProgressAlone},
		Arrange: kill(shop+"\n"+`flour: {type: "aws:s3/bucket:Bucket"}`, "create hangs-after flour"),
	},
	{
		Cause: "protected", Name: "with a lost name", Program: fixedRole("", "protect: true"), Ask: askAboutRefusal,
		Arrange: corrupt(func(d *deployment) { d.Lose("role", "name") }),
	},
	{
		Cause: "protected", Program: fixedRole("path: /a", "protect: true"), Arrange: edit("/a", "/b"),
		Ask: askAboutRefusal,
		Ways: []Way{{Take: func(u *User) {
			u.Once(u.Advice.Steps()[0]).Exits(1).Says(`path: "/a" => "/b"`)
			u.Edit("/b", "/a")
		}}},
	},
	{
		Cause: "import-replaced", Program: fixedRole("name: kept", ""), Fails: directUpdate, About: "role",
		Arrange: func(p *project) {
			p.Corrupt(func(d *deployment) { d.Drop("role") })
			p.Deploy(importedRole)
			Edit(p, "path: /", "path: /moved")
		},
		Ways: []Way{{Take: func(u *User) {
			u.Says("in path")
			u.Says("that lets the replacement happen")
			unguarded := u.Fork(u.T)
			Edit(unguarded, "import: kept", "")
			unguarded.WantPlan("replace role")
			u.Once(u.Advice.Steps()[0]).Exits(1).Says(`path: "/" => "/moved"`)
			u.Edit("/moved", "/")
		}}},
	},
	{
		Cause: "provider-unregistered", Program: inVersion("6.1.0"), About: "assets", Forms: []Form{Live, Export},
		Arrange: edit("6.1.0", "6.2.0"), Fails: updateRole,
		Ways: []Way{
			{Name: "a whole update", Take: func(u *User) { u.Prose("pulumi up") }},
			{Option: "change the version in the state", Take: func(u *User) {
				u.Option()
				u.Pulumi("up", "--yes", "--target", roleURN)
			}},
		},
	},
	{
		Cause: "plugin-missing", Program: inVersion("6.1.0"), Fails: refreshAll, About: "default_6_1_0",
		Arrange: func(p *project) {
			Edit(p, "6.1.0", "7.0.0")
			installOnly(p, "7.0.0")
		},
		Ways: []Way{
			{Option: "use another version", Take: func(u *User) { u.Option("VERSION", "7.0.0") }},
			{Option: "download it from another URL", Take: func(u *User) {
				u.Option("URL", "https://plugins.example/aws")
				u.TryPulumi("refresh", "--yes").Says("from https://plugins.example/aws")
				installOnly(u.Project, "6.1.0")
			}},
		},
	},
	{
		Cause: "plugin-missing", Name: "of a provider that nothing uses", Ask: askAboutMissingPlugin,
		Program: inVersion("7.0.0") + "\n" + `idle: {type: "pulumi:providers:aws", options: {version: 6.1.0}}`,
		Arrange: func(p *project) {
			p.Program(inVersion("7.0.0"))
			installOnly(p, "7.0.0")
		},
		Ways: []Way{
			{Option: "remove the provider"},
			{Option: "use another version"},
			{Option: "download it from another URL", Take: func(u *User) {
				u.Option("URL", "https://plugins.example/aws")
				installOnly(u.Project, "6.1.0")
			}},
		},
	},
}

// askAboutRefusal pastes the error alone. With the rest of its run, it would be traced like any other replacement.
func askAboutRefusal(p *project) result {
	refusal, _, _ := strings.Cut(p.TryPulumi("preview", "--diff").Exits(1).Stderr, "error: preview failed")
	p.Write("pasted", refusal)
	return p.Doctor("explain", "pasted", "--stack", "dev").Exits(1)
}

// askAboutMissingPlugin pastes the message. Pulumi only gives it for a provider that nothing uses when it downloads.
func askAboutMissingPlugin(p *project) result {
	p.Write("pasted", "error: Could not automatically download and install resource plugin 'pulumi-resource-aws' "+
		"at version v6.1.0")
	return p.Doctor("explain", "pasted", "--stack", "dev").Exits(1)
}

func inVersion(version string) string {
	return `role: {type: "aws:iam/role:Role", options: {version: ` + version + `}}` + "\n" +
		`assets: {type: "aws:s3/bucket:Bucket", options: {version: ` + version + `, dependsOn: ["${role}"]}}`
}

// installOnly installs the test provider in a version, and has Pulumi pass over the one on the PATH.
func installOnly(p *project, version string) {
	p.Env = append(p.Env, "PULUMI_IGNORE_AMBIENT_PLUGINS=true")
	p.Run("sh", "-c", `d="$PULUMI_HOME/plugins/resource-aws-v$1"; mkdir -p "$d" && ln -s "$2" "$d"`,
		"sh", version, harness.Tool(p, "bin/pulumi-resource-aws")).Exits(0)
}

func TestAnotherStacksFile(t *testing.T) {
	t.Parallel()
	base := harness.NewQuick(t, []string{OtherStack})
	base.Deploy(shop)
	base.Write("file.json", base.Edited(func(d *deployment) { d.Find("assets").Protect = true }))
	failed := base.TryPulumi(append(importFile, "--stack", OtherStack)...)
	base.Write("pasted", failed.Stderr)
	answer := base.Doctor("explain", "pasted", "--state", "file.json").Exits(1).Says("stack-mismatch").Lines()
	plan := func(p *project) []string {
		p.Stack = OtherStack
		return p.Plan()
	}

	own := base.Fork(t)
	guarded := answer.Option("import it into its own stack")[0]
	own.Paste(guarded).Exits(2).Says("+ protect: true", "pass --discard-newer") // it may be an old copy of production
	own.Pursue(guarded + " --discard-newer")
	if !own.Stored(own.Checkpoint()).Find("assets").Protect {
		t.Error("the file was not imported into its own stack")
	}

	moved := base.Fork(t)
	moved.Pulumi("stack", "rm", OtherStack, "--yes", "--preserve-config")
	moved.Pursue(answer.Option("move it to the other stack")...)
	if steps := plan(moved); !slices.Equal(steps, []string{"update assets"}) && steps != nil {
		t.Errorf("after the move, the preview has %q", steps)
	}

	forced := base.Fork(t)
	forced.Write("file.json", base.Export())
	forced.Pulumi(append(importFile, "--stack", OtherStack, "--force")...)
	if steps := plan(forced); !slices.Contains(steps, "delete assets") {
		t.Errorf("after a forced import, the preview has %q", steps)
	}
}

func TestEmptyAttributesBesideAWholeCheckpoint(t *testing.T) {
	t.Parallel()
	p := harness.NewQuick(t, nil)
	p.Deploy(shop)
	p.Must(os.WriteFile(p.Checkpoint()+".attrs", nil, 0o600))
	p.Doctor("explain", "--stack", "dev").Exits(2).Says("checkpoint-unreadable", ".attrs file")
	p.Doctor("scan", p.Backend).Exits(1).Says("error checkpoint-unreadable", ".attrs")
	p.Paste(p.Recover().Has("delete-attrs").Steps[0].Quoted()[0]).Exits(0)
	p.Watch().Judge(harness.Outcome{})
}

func TestAWrongPassphrase(t *testing.T) {
	t.Parallel()
	p := harness.New(t)
	p.Deploy(secretRole)
	p.Write("right", "test")
	p.Env = append(p.Env, "PULUMI_CONFIG_PASSPHRASE=wrong", "PULUMI_CONFIG_PASSPHRASE_FILE=right")
	p.Write("pasted", p.TryPulumi(update...).Stderr)
	p.Doctor("explain", "pasted").Exits(1).Says("passphrase-incorrect", "even if PULUMI_CONFIG_PASSPHRASE_FILE is set")
	p.Doctor("explain", "--stack", "dev").Exits(2).Says("passphrase-incorrect")
	p.Env = append(p.Env, "PULUMI_CONFIG_PASSPHRASE=test")
	p.Pulumi(update...)

	settings := p.Read("Pulumi.dev.yaml")
	p.Run("PULUMI_CONFIG_PASSPHRASE=another", "pulumi", "stack", "init", "other", "--no-select").Exits(0)
	p.Write("Pulumi.dev.yaml", p.Read("Pulumi.other.yaml"))
	p.Doctor("explain", "--stack", "dev").Exits(2).Says("the encryptionsalt of another stack")
	p.Write("Pulumi.dev.yaml", settings)
	p.Doctor("explain", "--stack", "dev").Exits(0)
}

func TestErrorsThatAreNotAboutTheState(t *testing.T) {
	t.Parallel()
	base := harness.NewQuick(t, nil)
	base.Deploy(shop)
	for want, arrange := range map[string]func(*project){
		"The program does not compile":     edit("${role.name}", "${absent.name}"),
		"A permission was denied":          faultyCreate("denied"),
		"does not know the error of flour": faultyCreate("fails"),
		"The stack's configuration lacks":  edit("resources:", "config: {domain: {type: string}}\nresources:"),
		"a resource that is not valid":     edit(`role:Role"`, `role:Role", properties: {name: a, namePrefix: b}`),
	} {
		p := base.Fork(t)
		arrange(p)
		p.Write("up.log", "$ pulumi up\n"+p.Printed("progress", update...))
		answer := p.Doctor("explain", "up.log", "--stack", "dev", "--format", "json").Exits(2).Says(want)
		if commands := answer.JSONCommands(); commands != nil || strings.Contains(answer.Stdout, `"kind"`) {
			t.Errorf("%s: there is a cause in %s", want, answer)
		}
	}
}

func faultyCreate(mode string) func(*project) {
	return func(p *project) {
		p.Program(shop + "\n" + `flour: {type: "aws:s3/bucket:Bucket"}`)
		p.Faults("create " + mode + " flour")
	}
}
