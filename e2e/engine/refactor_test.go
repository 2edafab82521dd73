package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// storage returns four resources that refer to each other's generated names, IDs and ARNs, and one that uses them.
func storage(prefix, options string) string {
	return strings.NewReplacer("PREFIX", prefix, "OPTIONS", options).Replace(`
logs: {type: "aws:s3/bucket:Bucket", name: PREFIXlogs, options: {OPTIONS}}
backups: {type: "aws:s3/bucket:Bucket", name: PREFIXbackups, properties: {target: "s3://${logs.bucket}/old"},
  options: {OPTIONS}}
assets: {type: "aws:s3/bucket:Bucket", name: PREFIXassets, properties: {target: "${backups.arn}/*"}, options: {OPTIONS}}
orders: {type: "aws:athena/database:Database", name: PREFIXorders,
  properties: {target: "${assets.id}", note: "${logs.bucket}", source: {"fn::secret": hush}}, options: {OPTIONS}}
user: {type: "aws:lambda/permission:Permission", properties: {target: "${orders.name}"}}`)
}

const (
	storeGroup = `
store: {type: "lab:index:Group"}`
	inStore = `parent: "${store}"`
)

// migrate applies the migration that explain writes, given its other arguments.
func migrate(p *harness.Project, args ...string) harness.Result {
	p.Helper()
	written := p.Doctor(append([]string{"explain", "--format", "migration"}, args...)...).Exits(1)
	p.Write("refactor.yaml", written.Stdout)
	p.Log(written.Stdout)
	return p.Doctor("migrate", "refactor.yaml", "--stack", "dev", "--write", "--yes", "--verify").Exits(0)
}

func TestOneMigrationMovesResourcesIntoANewComponent(t *testing.T) {
	start := deployed(t, storage("", "protect: true"))
	for _, prefix := range []string{"", "store-"} {
		for _, form := range []string{"json", "diff"} {
			t.Run(prefix+form, func(t *testing.T) {
				p := start.Fork(t)
				watch := p.Watch()
				p.Program(storeGroup + storage(prefix, "protect: true, "+inStore))
				args := []string{"--stack", "dev"}
				if form == "diff" {
					p.Write("preview.txt", p.Pulumi("preview", "--diff", "--ignore-protect").Stdout)
					args = []string{"preview.txt"}
				}
				p.Doctor(append([]string{"explain"}, args...)...).Exits(1).
					Says("1 to replace and 4 to delete, from 1 cause")
				migrate(p, args...)
				p.WantPlan()
				watch.Judge(harness.Outcome{})
			})
		}
	}
}

func TestAProtectedResourceHidesTheDeletesOfWhatItDependsOn(t *testing.T) {
	p := deployed(t, storage("", "protect: true"))
	p.Program(storeGroup + storage("", "protect: true, "+inStore))
	for _, form := range []string{"--json", "--diff"} {
		refused := p.TryPulumi("preview", form).Exits(1)
		p.Write("preview", refused.Stdout+refused.Stderr)
		p.Doctor("explain", "preview").Exits(1).Says("and 1 to delete", "may have been renamed", "add --ignore-protect")
	}
}

func TestAMigrationGivesNewTypesAndNestedParents(t *testing.T) {
	const program = `
east: {type: "pulumi:providers:aws", name: NAME, properties: {region: us-east-2}}
logs: {type: "aws:s3/TYPE", options: {provider: "${east}", PARENT}}
reader: {type: "aws:iam/role:Role", properties: {target: "${logs.arn}"}, options: {parent: "${logs}"}}`
	p := deployed(t, strings.NewReplacer("NAME", "east", "TYPE", "bucketV2:BucketV2", ", PARENT", "").Replace(program))
	watch := p.Watch()
	p.Program(storeGroup + `
shelf: {type: "lab:index:Group", options: {parent: "${store}"}}` +
		strings.NewReplacer("NAME", "ohio", "TYPE", "bucket:Bucket", "PARENT", `parent: "${shelf}"`).Replace(program))
	migrate(p, "--stack", "dev").Says("adds the component")
	p.WantPlan()
	watch.Judge(harness.Outcome{})
}

func TestTextWithoutValuesGivesNoEdit(t *testing.T) {
	start := deployed(t, storage("", ""))
	for _, prefix := range []string{"", "store-"} {
		p := start.Fork(t)
		p.Program(storeGroup + storage(prefix, inStore))
		p.Write("progress.txt", p.Pulumi("preview").Stdout)
		for _, more := range [][]string{nil, {"--stack", "dev"}} {
			explain := func(format string) harness.Result {
				args := slices.Concat([]string{"explain", "progress.txt", "--format", format}, more)
				return p.Doctor(args...).Exits(1)
			}
			text, migration := explain("text").Says("renamed: uncertain, in 4"), explain("migration")
			p.Log(text, migration)
			migration.Says("Not certain:", "has no steps")
			for _, unwanted := range []string{"stack-doctor edit", "urn:pulumi:*", "removed"} {
				if strings.Contains(text.Stdout+migration.Stdout, unwanted) {
					t.Errorf("%q is in %s%s", unwanted, text, migration)
				}
			}
		}
	}
}

// renamedProject returns a project named store whose stack holds the state that it had as shop.
func renamedProject(t *testing.T, start *harness.Project) *harness.Project {
	p := start.Fork(t)
	p.Write("old.json", p.Export())
	p.Pulumi("stack", "rm", "dev", "--force", "--yes", "--preserve-config")
	p.Write("Pulumi.yaml", strings.Replace(p.Read("Pulumi.yaml"), "name: shop", "name: store", 1))
	p.Pulumi("stack", "init", "dev")
	p.Pulumi("stack", "import", "--file", "old.json")
	return p
}

func TestARenamedProjectIsRestacked(t *testing.T) {
	start := deployed(t, storeGroup+storage("", inStore))
	follow := func(p *harness.Project, args ...string) []harness.Result {
		answer := p.Doctor(append([]string{"explain"}, args...)...).Exits(1).Says("from 1 cause", "edit restack")
		return p.Pursue(answer.Lines().Commands()...)
	}
	for name, way := range map[string]func(*harness.Project){
		"live": func(p *harness.Project) {
			undo := follow(p, "--stack", "dev")[0].Lines().Undo()
			undone := p.Fork(p.T)
			undone.Paste(undo[0]).Exits(0)
			undone.Write("undone.json", undone.Export())
			undone.Doctor("diff", "old.json", "undone.json").Exits(0)
		},
		"export": func(p *harness.Project) {
			p.Write("state.json", p.Export())
			p.Write("preview.txt", p.Pulumi("preview", "--diff").Stdout)
			follow(p, "preview.txt", "--state", "state.json")
		},
		"progress": func(p *harness.Project) {
			p.Write("preview.txt", p.Pulumi("preview").Stdout)
			follow(p, "preview.txt", "--stack", "dev")
		},
		"migration": func(p *harness.Project) { migrate(p, "--stack", "dev") },
		"the import that restack prints": func(p *harness.Project) {
			p.Write("state.json", p.Export())
			p.Pursue(p.Doctor("edit", "restack", "--to-project", "store", "--write").Exits(0).Lines().Quoted()...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := renamedProject(t, start)
			watch := p.Watch()
			way(p)
			p.WantPlan()
			watch.Judge(harness.Outcome{})
		})
	}
	for _, flag := range []string{"--to-project", "--to-stack"} {
		start.Doctor("edit", "restack", flag, "other", "--stack", "dev", "--write", "--yes").Exits(2).Says("-o FILE")
	}
	start.WantPlan()
}

func TestARenameThatKeepsItsObjectDoesHarm(t *testing.T) {
	const program = `
%s: {type: "aws:iam/role:Role", properties: {name: fixed, note: %s}}
%s: {type: "aws:iam/rolePolicyAttachment:RolePolicyAttachment", properties: {role: fixed, policyArn: p}}`
	start := deployed(t, fmt.Sprintf(program, "role", "old", "tie"))
	changed := func(role, note, tie string) (*harness.Project, harness.Watch) {
		p := start.Fork(t)
		p.Program(fmt.Sprintf(program, role, note, tie))
		p.Doctor("explain", "--stack", "dev").Exits(1).Says("hazard same-object")
		p.Write("preview.txt", p.Pulumi("preview", "--diff").Stdout)
		p.Doctor("explain", "preview.txt").Exits(1).Says("hazard same-object")
		return p, p.Watch()
	}

	collides, _ := changed("worker", "new", "tie")
	collides.TryPulumi("up", "--yes", "--skip-preview").Exits(1).Says("already exists")

	deletes, watch := changed("role", "old", "bond")
	deletes.Pulumi("up", "--yes", "--skip-preview")
	if harm := strings.Join(watch.Harm(harness.Outcome{}), "\n"); !strings.Contains(harm, "::bond does not exist") {
		t.Errorf("the update was to delete the object that it keeps, and did this: %s", harm)
	}

	safe, watch := changed("worker", "new", "bond")
	migrate(safe, "--stack", "dev")
	safe.WantPlan("update worker")
	watch.Judge(harness.Outcome{})
}
