package compat

import (
	"path/filepath"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func TestEachFormOfTheOldCLIIsRead(t *testing.T) {
	t.Parallel()
	p := harness.NewQuick(t, nil, filepath.Dir(harness.Tool(t, "old-pulumi/bin/pulumi")))
	p.Pulumi("version").Says("3.125.0")
	p.Write("Pulumi.yaml", "name: shop\nruntime: fixed\n")
	p.Pulumi("up", "--yes", "--skip-preview")
	p.WantEachFormRead("no change", "preview")
	p.WantEachFormRead("destroy", "destroy --yes", "delete role", "delete invoke", "delete shop-dev")

	p.Damage(loseName)
	p.WantEachFormRead("preview", "preview", "replace role", "replace invoke")
	p.WantEachFormRead("up", "up --yes --skip-preview", "replace role", "replace invoke")

	p.DeleteByHand(p.Object("invoke"))
	p.WantEachFormRead("refresh", "refresh --yes", "gone invoke")

	p.Damage(func(d *harness.Deployment) { d.Find("invoke").Protect = true })
	p.WantEachFormRead("protected", "destroy --yes", "delete invoke", "blocked")
}
