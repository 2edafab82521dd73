package cluster

import (
	"strings"
	"testing"
)

// A taint replaces without asking the provider, which would otherwise delete an object of a fixed name first.
func TestATaintedObjectWithAFixedNameIsLostUnlessItIsDeletedFirst(t *testing.T) {
	// The cluster has no garbage collector, which a deletion in the foreground would wait for.
	const background = `annotations: {pulumi.com/deletionPropagationPolicy: background}`
	const program = `
fixed: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: fixed, ` + background + `}}, options: {}}
generated: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {` + background + `}}}`
	t.Parallel()
	p := startInNamespace(t, program)
	taint := func(name string) {
		p.Pulumi("state", "taint", "--yes", "urn:pulumi:dev::shop::kubernetes:core/v1:ConfigMap::"+name)
	}
	warns := func() bool {
		return strings.Contains(p.Doctor("explain", "--stack", "dev").Exits(1).Stdout, "hazard same-object")
	}
	survivesUpdate := func() bool {
		p.Pulumi("up", "--yes", "--skip-preview")
		return strings.Contains(kubectl(p, "get", "configmaps", "--kubeconfig=good.json", "-o", "name"), "/fixed")
	}

	taint("generated")
	if warns() || !survivesUpdate() {
		t.Error("a generated name is a hazard")
	}
	taint("fixed")
	p.Program(strings.Replace(program, "options: {", "options: {deleteBeforeReplace: true", 1))
	if warns() || !survivesUpdate() {
		t.Error("deleteBeforeReplace is no way out")
	}
	taint("fixed")
	p.Program(program)
	if !warns() || survivesUpdate() {
		t.Error("want the hazard, and an update that loses the object")
	}
}
