package engine

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func deployedQuickly(t *testing.T, resources string) *harness.Project {
	t.Helper()
	t.Parallel()
	p := harness.NewQuick(t, nil)
	p.Deploy(resources)
	return p
}

const everyKindOfStep = `
role: {type: "aws:iam/role:Role"}
invoke: {type: "aws:lambda/permission:Permission", properties: {target: "${role.name}"}}
group: {type: "lab:index:Group"}
orders: {type: "aws:athena/database:Database", properties: {name: first}, options: {parent: "${group}"}}
logs: {type: "aws:s3/bucket:Bucket", properties: {note: a}}
moved: {type: "aws:s3/bucket:Bucket"}
delete me: {type: "aws:s3/bucket:Bucket", properties: {bucket: old}}`

func TestEachFormOfAnUpdateIsRead(t *testing.T) {
	p := deployedQuickly(t, everyKindOfStep)
	p.WantEachFormRead("no change", "preview")

	p.Damage(loseRoleName)
	kept, _, _ := strings.Cut(everyKindOfStep, "delete me")
	p.Program(strings.NewReplacer("first", "second", "note: a", "note: b",
		`Bucket"}`, `Bucket", options: {parent: "${group}"}}`).Replace(kept))
	steps := []string{
		"replace role", "replace invoke", "replace orders", "update logs", "create moved", "delete moved",
		"delete delete me",
	}
	p.WantEachFormRead("preview", "preview", steps...)
	p.WantEachFormRead("preview and up", "up --yes", steps...)
	p.WantEachFormRead("up with a refresh", "up --yes --skip-preview --refresh", steps...)
}

func TestEachFormOfARefreshAndADestroyIsRead(t *testing.T) {
	p := deployedQuickly(t, everyKindOfStep)
	all := []string{
		"delete role", "delete invoke", "delete group", "delete orders", "delete logs", "delete moved",
		"delete delete me",
		"delete shop-dev",
	}
	p.WantEachFormRead("preview of a destroy", "destroy --preview-only", all...)
	p.WantEachFormRead("destroy", "destroy --yes --skip-preview", all...)

	p.DeleteByHand(p.Object("logs"))
	p.WantEachFormRead("preview of a refresh", "refresh --preview-only", "gone logs")
	p.WantEachFormRead("refresh", "refresh --yes", "gone logs")
	p.WantEachFormRead("preview with a refresh", "preview --refresh", "create logs")
}

func TestEachFormOfAFailureIsRead(t *testing.T) {
	const program = `
role: {type: "aws:iam/role:Role", options: {protect: true}}
logs: {type: "aws:s3/bucket:Bucket", properties: {bucket: first}}`
	p := deployedQuickly(t, program)

	p.Program(program + "\nbroken: {type: \"aws:s3/bucket:Bucket\", properties: {note: \"${missing.name}\"}}")
	p.WantEachFormRead("broken program", "preview", "failed")

	p.Program(strings.Replace(program, "first", "second", 1))
	p.Faults("create fails second")
	p.WantEachFormRead("failed create", "up --yes --skip-preview", "replace logs", "failed")
	p.Faults()

	_, withoutRole, _ := strings.Cut(program, "}}")
	p.Program(withoutRole)
	p.WantEachFormRead("protected deletion", "preview", "delete role", "blocked")

	p.Program(program)
	p.Damage(loseRoleName)
	p.WantEachFormRead("protected replacement", "preview", "replace role", "blocked")
}
