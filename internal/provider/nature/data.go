package nature

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// The lists of kinds hold the endings of type names.
var (
	// dataKinds hold data in any service, unless they are among notDataKinds.
	dataKinds = []string{
		"Bucket", "BucketV2", "Database", "DatabaseInstance", "DatabaseCluster", "DbInstance", "DbCluster", "Table",
		"Dataset", "Volume", "VolumeClaim", "Disk", "FileSystem", "Snapshot", "Queue", "Stream", "Secret", "UserPool",
		"LogGroup", "StatefulSet", "CustomResourceDefinition",
	}
	notDataKinds = []string{"RouteTable", "SubnetGroup", "ParameterGroup", "OptionGroup", "SecurityGroup"}

	// dataServiceKinds hold data only in one of dataServices.
	dataServiceKinds = []string{
		"Instance", "Cluster", "Server", "Account", "Domain", "Group", "Cache", "Redis", "Broker", "Container", "Share",
		"Key", "Vault", "Repository",
	}
	dataServices = []string{
		"rds", "docdb", "neptune", "redshift", "elasticache", "memorydb", "opensearch", "elasticsearch", "msk", "mq",
		"sql", "mssql", "mysql", "postgresql", "dbforpostgresql", "dbformysql", "cosmosdb", "documentdb", "redis",
		"cache", "alloydb", "spanner", "bigtable", "filestore", "storage", "keyvault", "kms", "ecr", "artifactregistry",
	}
)

// HoldsData reports whether a resource is of a type whose deletion loses data. It goes by the type's name.
func HoldsData(urn snapshot.URN) bool {
	typ := urn.Parts().Type
	endsIn := func(kinds []string) bool {
		return slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasSuffix(typ, kind) })
	}
	switch {
	case endsIn(notDataKinds):
		return false
	case endsIn(dataKinds) || typ == "kubernetes:core/v1:Namespace":
		return true
	}
	return isOfDataService(typ) && endsIn(dataServiceKinds)
}

// isOfDataService also knows the types of a parameterized provider, which has one module for all its services:
// "aws:index/rdsCluster:RdsCluster".
func isOfDataService(typ string) bool {
	_, name, hasOneModule := strings.Cut(strings.ToLower(typ), ":index/")
	beginsName := func(service string) bool { return hasOneModule && strings.HasPrefix(name, service) }
	return slices.Contains(dataServices, serviceOf(typ)) || slices.ContainsFunc(dataServices, beginsName)
}

// serviceOf returns "rds" for "aws:rds/instance:Instance".
func serviceOf(typ string) string {
	_, rest, _ := strings.Cut(typ, ":")
	return rest[:max(0, strings.IndexAny(rest, "/:"))]
}
