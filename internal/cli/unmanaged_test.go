package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func cluster() *statetest.State {
	s := statetest.New("dev")
	s.Custom("kubernetes:extensions/v1beta1:Deployment", "web", "shop/web", nil,
		object{"__fieldManager": "pulumi-kubernetes-0a0a0a0a"})
	s.Custom("kubernetes:core/v1:Service", "read", "shop/read", nil, nil).External = true
	s.Custom("kubernetes:core/v1:Secret", "hidden", "shop/x", nil, object{"metadata": statetest.Ciphertext("x")})
	s.Custom("kubernetes:helm.sh/v3:Release", "db", "data/db", nil,
		object{"resourceNames": object{"Issuer.cert-manager.io/v1": []string{"ca"}}})
	creating := *s.Resources[2]
	creating.ID, creating.Inputs = "", object{"metadata": object{"name": "new", "namespace": "shop"}}
	s.Pending = []apitype.OperationV2{{Type: apitype.OperationTypeCreating, Resource: creating}}
	return s
}

func TestWhoOwnsAnObject(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "state.json", cluster().Export())
	status := func(apiVersion, kind, metadata string, flags ...string) string {
		if !strings.Contains(metadata, "managedFields") {
			metadata += ", managedFields: [{manager: kubectl-create}]"
		}
		objects := "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {" + metadata + "}"
		args := append([]string{"unmanaged", "--objects", "-", "--format", "json"}, flags...)
		listed := pipe(t, []byte(objects), args...)
		return decode[struct{ Objects []struct{ Status string } }](listed).Objects[0].Status
	}
	const release = "name: a, annotations: {meta.helm.sh/release-name: db, meta.helm.sh/release-namespace: "
	for _, c := range [][4]string{
		{"apps/v1", "Deployment", "name: web, namespace: shop", "managed"},
		{"apps/v1", "Deployment", "name: web, namespace: elsewhere", "unmanaged"},
		{"example.com/v1", "Deployment", "name: web, namespace: shop", "unmanaged"},
		{"apps/v1", "Deployment", "name: new, namespace: shop", "doubt"},
		{"v1", "Service", "name: read, namespace: shop", "doubt"},
		{"v1", "Secret", "name: any, namespace: shop", "doubt"},
		{"v1", "ConfigMap", release + "data}", "release"},
		{"v1", "ConfigMap", release + "elsewhere}", "other"},
		{"cert-manager.io/v1", "Issuer", "name: ca, namespace: data", "release"},
		{"v1", "ConfigMap", "name: a, managedFields: [{manager: pulumi-kubernetes-ffffffff}]", "other"},
		{"v1", "ConfigMap", "name: a, managedFields: [{manager: pulumi-kubernetes-0a0a0a0a}]", "doubt"},
		{"v1", "ConfigMap", "name: a, labels: {app.kubernetes.io/managed-by: pulumi}", "other"},
		{"v1", "ConfigMap", "name: a, managedFields: []", "doubt"},
		{"v1", "ConfigMap", "name: a, ownerReferences: [{kind: Job, name: b}]", "doubt"},
		{"v1", "ConfigMap", "name: a, annotations: {argocd.argoproj.io/tracking-id: x}", "doubt"},
		{"v1", "ConfigMap", "name: a, labels: {kustomize.toolkit.fluxcd.io/name: x}", "doubt"},
		{"v1", "ConfigMap", "name: a --all", "doubt"},
		{"v1", "PersistentVolumeClaim", "name: a", "doubt"},
	} {
		same(t, c[1]+" "+c[2], status(c[0], c[1], c[2]), c[3])
	}
	vouchedFor := status("v1", "ServiceAccount", "name: a, managedFields: []", "--managed-fields-shown")
	same(t, "no fields, vouched for", vouchedFor, "unmanaged")

	s := cluster()
	s.Resources[2].Provider = statetest.Reference(s.Provider("kubernetes", "second", object{"context": "second"}))
	write(t, "state.json", s.Export())
	same(t, "with two clusters", status("v1", "ConfigMap", "name: a"), "doubt")
}

func TestNamesAreArgumentsForKubectl(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "state.json", cluster().Export())
	item := func(apiVersion, kind, namespace, name string) object {
		metadata := object{"namespace": namespace, "name": name, "managedFields": []object{{"manager": "kubectl"}}}
		return object{"apiVersion": apiVersion, "kind": kind, "metadata": metadata}
	}
	list := statetest.Encode(object{"kind": "List", "items": []object{
		item("v1", "ServiceAccount", "shop", "agent"),
		item("apps/v1", "Deployment", "shop", "web"),
		item("v1", "Namespace", "", "shop"),
	}})
	args := []string{"unmanaged", "--objects", "-", "--format", "names"}
	clusterRole := item("rbac.authorization.k8s.io/v1", "ClusterRole", "", "system:agent")
	both := slices.Concat(list, statetest.Encode(clusterRole))
	same(t, "the names", pipe(t, both, args...).exits(0).says("not listed: namespace/shop").stdout,
		"-n shop serviceaccount/agent\nclusterrole.rbac.authorization.k8s.io/system:agent\n")
	same(t, "for no input", pipe(t, nil, args...).exits(0).stdout, "")
	pipe(t, list[:len(list)/2], args...).refuses("truncated")
	pipe(t, []byte("Error from server (Forbidden): no"), args...).refuses("kubectl get")
}
