package nature

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

var typesByForm = []struct{ form, data, other string }{
	{
		form: "bridged",
		data: `aws:s3/bucketV2:BucketV2 aws:route53/zone:Zone aws:backup/vault:Vault aws:eks/cluster:Cluster
			aws:cloudformation/stack:Stack azure:core/resourceGroup:ResourceGroup gcp:organizations/project:Project
			gcp:pubsub/subscription:Subscription`,
		other: `aws:s3/bucketPolicy:BucketPolicy aws:rds/clusterInstance:ClusterInstance aws:ecs/cluster:Cluster
			aws:ec2/routeTable:RouteTable aws:batch/jobQueue:JobQueue aws:route53/record:Record aws:sns/topic:Topic
			aws:ec2/instance:Instance gcp:compute/backendBucket:BackendBucket gcp:compute/attachedDisk:AttachedDisk
			azure:mssql/failoverGroup:FailoverGroup gcp:storage/hmacKey:HmacKey`,
	},
	{
		form: "native",
		data: `aws-native:rds:DbInstance aws-native:route53:HostedZone azure-native:resources:ResourceGroup
			azure-native:cosmosdb:SqlResourceSqlDatabase`,
		other: `aws-native:cloudwatch:MetricStream azure-native:datafactory:Dataset azure-native:sql:ServerKey
			azure-native:awsconnector:S3Bucket`,
	},
	{
		form: "with an API version",
		data: `azure-native:storage/v20230101:StorageAccount azure-native_sql_v20231101:sql:Server
			google-native:sqladmin/v1beta4:Instance`,
		other: `azure-native:cdn/v20230501:Secret google-native:compute/v1:Instance`,
	},
	{
		form:  "shortened for display",
		data:  `aws:s3:Bucket aws:rds:Instance aws:index:RdsCluster kubernetes:core:Namespace`,
		other: `aws:ec2:Instance aws:connect:Queue aws:index:Instance`,
	},
	{
		form: "parameterized",
		data: `aws:index/rdsCluster:RdsCluster aws:index/route53Zone:Route53Zone aws:index/dbInstance:DbInstance
			azurerm:index/resourceGroup:ResourceGroup azurerm:index/keyVault:KeyVault google:index/project:Project
			kubernetes:index/namespaceV1:NamespaceV1`,
		other: `aws:index/dbSubnetGroup:DbSubnetGroup aws:index/rdsClusterInstance:RdsClusterInstance
			aws:index/ecsCluster:EcsCluster google:index/projectService:ProjectService`,
	},
	{
		form: "Kubernetes",
		data: `kubernetes:core/v1:PersistentVolumeClaim kubernetes:apps/v1:StatefulSet kubernetes:core/v1:Secret
			kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition kubernetes:postgresql.cnpg.io/v1:Cluster
			kubernetes:acid.zalan.do/v1:postgresql kubernetes:mysql.oracle.com/v2:InnoDBCluster
			kubernetes:rds.aws.upbound.io/v1beta1:Instance crds:kafka.strimzi.io/v1beta2:KafkaTopic`,
		other: `kubernetes:core/v1:NamespacePatch kubernetes:core/v1:SecretList kubernetes:core/v1:ServiceAccount
			kubernetes:postgresql.cnpg.io/v1:ClusterPatch kubernetes:postgresql.cnpg.io/v1:ScheduledBackup
			kubernetes:external-secrets.io/v1:ExternalSecret kubernetes:source.toolkit.fluxcd.io/v1:Bucket
			kubernetes:kafka.strimzi.io/v1beta2:KafkaUser kubernetes:ray.io/v1:RayCluster
			kubernetes:helm.sh/v3:Release`,
	},
	{
		form: "outside the catalog",
		data: `mongodbatlas:index/advancedCluster:AdvancedCluster kafka:index/topic:Topic aiven:index/pg:Pg
			github:index/repository:Repository oci:Identity/compartment:Compartment vault:kv/secretV2:SecretV2`,
		other: `github:index/actionsSecret:ActionsSecret databricks:index/cluster:Cluster hcloud:index/server:Server
			postgresql:index/role:Role snowflake:index/externalTable:ExternalTable`,
	},
	{
		form:  "unknown",
		data:  `acme:index:Database acme:index/redisInstance:RedisInstance acme:postgres:Cluster aws:new/table:Table`,
		other: `acme:index:Instance acme:index:Timetable acme:index:DatabaseUser acme:net:RouteTable acme`,
	},
	{
		form:  "the engine's own",
		other: `pulumi:providers:postgresql pulumi:providers:vault pulumi:pulumi:Stack`,
	},
}

func TestTypeHoldsData(t *testing.T) {
	for _, test := range typesByForm {
		for want, types := range map[bool]string{true: test.data, false: test.other} {
			for typ := range strings.FieldsSeq(types) {
				if TypeHoldsData(typ) != want {
					t.Errorf("%s: TypeHoldsData(%s) is not %t", test.form, typ, want)
				}
			}
		}
	}
}

func TestHoldsDataIgnoresParentsAndNames(t *testing.T) {
	if !HoldsData("urn:pulumi:dev::shop::acme:index:Site$aws:s3/bucket:Bucket::role") {
		t.Error("a bucket in a component holds no data")
	}
	if HoldsData("urn:pulumi:dev::shop::aws:s3/bucket:Bucket$aws:iam/role:Role::Bucket") || HoldsData("") {
		t.Error("a role or an empty URN holds data")
	}
}

func TestEveryRuleMatchesATypeOfTheCatalog(t *testing.T) {
	rows, err := os.ReadFile("../catalog/table.tsv")
	if err != nil {
		t.Fatal(err)
	}
	known := map[token]bool{}
	for row := range strings.Lines(string(rows)) {
		typ := parseToken(strings.Fields(row)[0])
		known[typ], known[token{typ.pkg, typ.service, anyName}] = true, true
	}
	for _, r := range parseRules(typeTable) {
		// The catalog lacks the names that Terraform gives.
		if catalog.Covers(r.section) && r.group != "index" && !known[token{r.section, r.group, r.name}] {
			t.Errorf("the catalog has no %s:%s:%s", r.section, r.group, r.name)
		}
	}
}

func TestRulesCanAllMatch(t *testing.T) {
	seen := map[typeKey]bool{}
	for _, r := range parseRules(typeTable) {
		key := keyOf(r.section, r.group, r.name)
		if seen[key] || r.name != withoutVersion(r.name) {
			t.Errorf("%s:%s:%s is listed twice, or with a version", r.section, r.group, r.name)
		}
		seen[key] = true
	}
	for _, r := range parseRules(wordTable) {
		if !slices.Contains([]string{"endings", "hosts", "engines"}, r.section) {
			t.Errorf("%s is in the unknown section %s", r.name, r.section)
		}
	}
}
