package advice

import (
	"os"
	"path/filepath"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// The errors of providers and clouds.

const (
	keeper     = `keeper: {type: "aws:iam/role:Role"}` + "\n"
	fullBucket = `full: {type: "aws:s3/directoryBucket:DirectoryBucket"}`
	queue      = `jobs: {type: "aws:sqs/queue:Queue"}`
	fixedName  = `files: {type: "aws:s3/bucket:Bucket", properties: {bucket: shop-files, path: /a}}`
)

var refreshAll = []string{"refresh", "--yes"}

func become(program string) func(*project) { return func(p *project) { p.Program(program) } }

func upgradeProvider(p *project) { p.Write(".cloud/later-release", "") }

func downgradeProvider(p *project) {
	p.Must(os.Remove(filepath.Join(p.Dir, ".cloud", "later-release")))
}

// choose is a way that takes an option for a resource, and fills in what an answer without the state has to leave open.
func choose(option, name string, want outcome, fill ...string) Way {
	return Way{Option: option, Outcome: want, Take: func(u *User) { u.Option(append(u.Blanks(name), fill...)...) }}
}

func stuckBucket(want string) []Way {
	return []Way{
		choose("delete it, and destroy every object", "full", outcome{Deleted: one(want)}),
		choose("retain it", "full", outcome{Abandoned: one(want)}),
		choose("forget it now", "full", outcome{Abandoned: one(want)}),
	}
}

// replacing adds to each way the object that the failed update has made.
func replacing(ways []Way, created string) []Way {
	for i := range ways {
		ways[i].Outcome.Created = one(created)
	}
	return ways
}

var providerErrors = []Scenario{
	{
		Cause: "delete-refused", Name: "a full bucket", Program: keeper + fullBucket, Arrange: become(keeper),
		Fails: update, About: "full", Forms: []Form{Live, Export, ProgressAlone}, Ways: stuckBucket("full"),
	},
	{
		Cause: "delete-refused", Name: "the old object of a replacement", Fails: update, About: "full",
		Program: `full: {type: "aws:s3/directoryBucket:DirectoryBucket", properties: {bucketPrefix: first}}`,
		Arrange: edit("first", "second"), Forms: withAndAlone, Ways: replacing(stuckBucket("first"), "second"),
	},
	{
		Cause: "delete-refused", Name: "a database", Program: keeper + `orders: {type: "aws:rds/cluster:Cluster"}`,
		Arrange: become(keeper), Fails: update, About: "orders",
		Ways: []Way{
			choose("delete it, and keep its data", "orders", outcome{Deleted: one("orders")}, "SNAPSHOT-NAME", "last"),
			choose("delete it, and destroy its data", "orders", outcome{Deleted: one("orders")}),
			choose("retain it", "orders", outcome{Abandoned: one("orders")}),
			choose("forget it now", "orders", outcome{Abandoned: one("orders")}),
		},
	},
	{
		Cause: "object-not-found", Name: "in a refresh", Fails: refreshAll, About: "jobs",
		Program: queue + "\n" + `user: {type: "aws:iam/role:Role", options: {dependsOn: ["${jobs}"]}}`,
		Arrange: func(p *project) { p.DeleteByHand(p.Object("jobs")) }, Forms: withAndAlone,
		Ways: []Way{choose("only if the object is gone", "jobs", outcome{Created: one("jobs")})},
	},
	{
		Cause: "object-not-found", Name: "in a delete", Program: keeper + queue, Fails: update, About: "jobs",
		Arrange: func(p *project) {
			p.DeleteByHand(p.Object("jobs"))
			p.Program(keeper)
		},
		Ways: []Way{{Option: "only if the object is gone"}},
	},
	{
		Cause: "object-not-found", Name: "in the wrong account", Fails: refreshAll, About: "jobs",
		Program: `ci: {type: "pulumi:providers:aws", properties: {accessKey: SHARED}}` + "\n" +
			`jobs: {type: "aws:sqs/queue:Queue", options: {provider: "${ci}"}}`,
		Arrange: func(p *project) { p.SetKey("SHARED", harness.Key{Account: "222222222222"}) },
		Ways: []Way{{Take: func(u *User) {
			u.Says("First confirm the account")
			u.Once(u.Advice.Commands()[0]).Exits(0).Says("dry run") // so what is pasted blindly loses nothing
			u.SetKey("SHARED", harness.Key{})
		}}},
	},
	{
		Cause: "provider-credentials", Fails: refreshAll, About: "main",
		Program: `
ci: {type: "pulumi:providers:aws", properties: {` + temporaryKeys + `}}
main: {type: "aws:eks/cluster:Cluster", options: {provider: "${ci}"}}`,
		Arrange: func(p *project) { p.SetKey("TEMPORARY", harness.Key{Token: "t0k3n", Expired: true}) },
		Ways: []Way{{Option: "use credentials from the environment", Take: func(u *User) {
			u.Edit(temporaryKeys, "")
			u.Option()
		}}},
	},
	{
		Cause: "object-exists", Name: "that the state has lost", Program: keeper + fixedName, Arrange: drop("files"),
		Fails: update, About: "files", Forms: []Form{Export},
		Ways: []Way{
			{Option: "if this stack has lost it"},
			{Option: "if no stack manages it", Take: func(u *User) { u.Option("ITS-ID", "shop-files") }},
		},
	},
	{
		Cause: "object-exists", Name: "with no provider to import with", Program: fixedName, Arrange: drop("files"),
		Fails: update, Forms: withAndAlone,
		Ways: []Way{{Option: "if this stack has lost it"}, {Name: "the option import", Take: func(u *User) {
			u.Says("give the resource the option import")
			u.Edit("path: /a}", "path: /a}, options: {import: shop-files}")
			up(u.Project)
		}}},
	},
	{
		Cause: "object-exists", Name: "after a rename", Program: fixedName, Arrange: edit("files:", "uploads:"),
		Fails: directUpdate, About: "uploads",
		Ways: []Way{{Take: func(u *User) {
			u.Says("already manages an object of that name, as files")
			u.Says("Do not import the object")
			imported := u.Fork(u.T)
			adopt(imported, "dev", "aws:s3/bucket:Bucket", "uploads", "shop-files")
			up(imported)
			if objects := imported.Objects(); len(objects) > 0 {
				u.Errorf("after an import and an update, there is still %v", objects)
			}
			u.Steps()
		}}},
	},
	{
		Cause: "object-exists", Name: "in a replacement", Fails: directUpdate, About: "files",
		Program: `files: {type: "aws:s3/bucket:Bucket", properties: {bucketPrefix: shop-}}`,
		Arrange: func(p *project) {
			Edit(p, "bucketPrefix: shop-", "bucket: "+p.Object("shop-").ID)
			up(p)
			Edit(p, "}}", ", path: /b}, options: {deleteBeforeReplace: false}}")
		},
		Ways: []Way{
			{Name: "the cause", Take: func(u *User) {
				u.Once(u.Advice.Steps()[0]).Exits(1).Says(`path: "/" => "/b"`)
				u.Edit(", path: /b", "")
			}},
			{
				Name: "deleting first", Outcome: outcome{Created: one("shop-"), Deleted: one("shop-")},
				Take: func(u *User) {
					u.Says("deleteBeforeReplace. Both destroy the old object's data")
					u.Edit("deleteBeforeReplace: false", "deleteBeforeReplace: true")
				},
			},
		},
	},
	{
		Cause: "provider-downgraded", Program: queue, Fails: update, About: "jobs",
		Arrange: func(p *project) {
			upgradeProvider(p)
			p.Pulumi("up", "--yes", "--skip-preview", "--refresh")
			downgradeProvider(p)
		},
		Ways: []Way{
			{Option: "stay on the older version"},
			{Name: "the newer version", Take: func(u *User) { upgradeProvider(u.Project) }},
		},
	},
	{
		Cause: "type-unknown", Program: keeper + `old: {type: "aws:simpledb/domain:Domain"}`,
		Fails: update, About: "old",
		Arrange: func(p *project) {
			upgradeProvider(p)
			p.Program(keeper)
			p.Pulumi("preview")
		},
		Ways: []Way{
			{Option: "forget it", Outcome: outcome{Abandoned: one("old")}},
			{Option: "give it the new type", Take: func(u *User) {
				u.Program(keeper + `old: {type: "aws:sqs/queue:Queue"}`)
				u.Option("NEW-TYPE", "aws:sqs/queue:Queue")
			}},
			{Name: "an alias", Take: func(u *User) {
				u.Program(keeper +
					`old: {type: "aws:sqs/queue:Queue", options: {aliases: [{type: "aws:simpledb/domain:Domain"}]}}`)
				up(u.Project)
			}},
			{Name: "the older version", Outcome: outcome{Deleted: one("old")}, Take: func(u *User) {
				u.Says("delete the resource while the program has the older version")
				downgradeProvider(u.Project)
			}},
		},
	},
	{
		Cause: "delta-misfit", Program: shop, Fails: update, About: "assets", Forms: []Form{Live, Export},
		Arrange: corrupt(func(d *deployment) {
			list := map[string]any{"arr": map[string]any{}}
			d.Find("assets").Outputs["__pulumi_raw_state_delta"] = map[string]any{
				"obj": map[string]any{"ps": map[string]any{"path": list}},
			}
		}),
	},
}
