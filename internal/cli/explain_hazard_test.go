package cli

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func raisesHazard(r result) bool {
	r.t.Helper()
	type cause struct{ Hazards []string }
	return slices.ContainsFunc(decode[struct{ Causes []cause }](r).Causes, func(c cause) bool {
		return slices.Equal(c.Hazards, []string{"same-object"})
	})
}

func TestTheHazardNeedsOneNameInOnePlace(t *testing.T) {
	const (
		configMap, database = "kubernetes:core/v1:ConfigMap", "aws:rds/instance:Instance"
		account, group      = "azure-native:storage:StorageAccount", "/subscriptions/s/resourceGroups/shop/providers/x/"
		databaseARN         = "arn:aws:rds:eu-west-1:111111111111:db:orders"
	)
	metadata := func(namespace string, more object) object {
		fields := object{"name": "web", "namespace": namespace}
		maps.Copy(fields, more)
		return object{"metadata": fields, "data": "a"}
	}
	generated := object{"annotations": object{"pulumi.com/autonamed": "true"}}
	orders := object{"identifier": "orders", "kmsKeyId": "one", "region": "eu-west-1"}
	stored := object{"accountName": "files", "resourceGroupName": "shop", "kind": "a"}
	tests := []struct {
		name, typ, id, arn string
		inputs, change     object
		want               bool
	}{
		{"an object of Kubernetes", configMap, "a/web", "", metadata("a", nil), object{"data": "b"}, true},
		{"another namespace", configMap, "a/web", "", metadata("a", nil), metadata("b", nil), false},
		{"an unknown namespace", configMap, "a/web", "", metadata("a", nil), metadata(statetest.Unknown, nil), false},
		{"a name marked as generated", configMap, "a/web", "", metadata("a", generated), object{"data": "b"}, false},
		{"a name in the ARN", database, "db-X1", databaseARN, orders, object{"kmsKeyId": "two"}, true},
		{"another region", database, "db-X1", databaseARN, orders, object{"region": "us-east-1"}, false},
		{"an unknown name", database, "db-X1", databaseARN, orders, object{"identifier": statetest.Unknown}, false},
		{"a secret name", database, "db-X1", databaseARN, orders, object{"identifier": "[secret]"}, false},
		{"one resource group", account, group + "files", "", stored, object{"kind": "b"}, true},
		{"another resource group", account, group + "files", "", stored, object{"resourceGroupName": "mill"}, false},
		{"Azure ignores case", account, group + "files", "", stored, object{"accountName": "Files"}, true},
		{
			"a parent that the ID does not show", "acme:index:User", "web", "",
			object{"name": "web", "serverId": "1"}, object{"serverId": "2"}, false,
		},
		{
			"a name that is only a label", "aws:cognito/userPool:UserPool", "eu-west-1_X1", "",
			object{"name": "web", "size": 1}, object{"size": 2}, false,
		},
		{
			"a revision", "aws:ecs/taskDefinition:TaskDefinition", "web", "arn:aws:ecs:r:1:task-definition/web:7",
			object{"family": "web", "cpu": 1}, object{"cpu": 2}, false,
		},
		{
			"no object", "random:index/randomPet:RandomPet", "web", "",
			object{"name": "web", "length": 1}, object{"length": 2}, false,
		},
		{
			"a name that the provider lists", statetest.Role, "web", "",
			object{"name": "web", "path": "/", "__defaults": []string{"name"}}, object{"path": "/x"}, false,
		},
	}
	for _, test := range tests {
		s := statetest.New("dev")
		old := s.Custom(test.typ, "r", test.id, test.inputs, object{"arn": test.arn})
		step := replaceStep(old, withInputs(s, old, test.change), slices.Collect(maps.Keys(test.change))...)
		explain := func() bool { return raisesHazard(pipe(t, previewOf(step), "explain", "--format", "json")) }
		same(t, test.name+", in an unknown order", explain(), false)
		old.Delete = true
		same(t, test.name, explain(), test.want)
	}
}

func TestTheWayOutOfAHazardFitsTheResource(t *testing.T) {
	explain := func(typ string, change func(old, planned *statetest.Resource)) result {
		s := statetest.New("dev")
		old := s.Custom(typ, "r", "web", object{"name": "web", "size": 1}, nil)
		planned := withInputs(s, old, object{"size": 2})
		old.Delete = true
		change(old, planned)
		return pipe(t, previewOf(replaceStep(old, planned, "size")), "explain").exits(1)
	}
	unchanged := func(_, _ *statetest.Resource) {}
	has := func(r result, text string) bool { return strings.Contains(r.output(), text) }
	same(t, "a role's data", has(explain(statetest.Role, unchanged).says("deleteBeforeReplace: true"), "data"), false)
	explain(statetest.Bucket, unchanged).says("deleteBeforeReplace: true", "destroy the data in the old object")
	retained := explain(statetest.Role, func(old, _ *statetest.Resource) { old.RetainOnDelete = true })
	same(t, "a retained object", has(retained.says("hazard same-object"), "deleteBeforeReplace"), false)
	moved := explain(statetest.Role, func(_, planned *statetest.Resource) {
		planned.Provider = "urn:pulumi:dev::shop::pulumi:providers:aws::other::1"
	})
	same(t, "an unknown provider", has(moved, "hazard"), false)
}

func TestTheImportOfAnotherObjectIsNoHazard(t *testing.T) {
	s := statetest.New("dev")
	old := s.Custom(statetest.Role, "r", "one", object{"name": "one"}, nil)
	planned := withInputs(s, old, nil)
	old.Delete, planned.ID, planned.ImportID = true, "two", "two"
	digest := previewOf(replaceStep(old, planned))
	pipe(t, digest, "explain").says("import-option", "which it deletes", `import: "one" => "two"`)
	same(t, "the hazard", raisesHazard(pipe(t, digest, "explain", "--format", "json")), false)
}
