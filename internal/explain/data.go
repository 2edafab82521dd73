package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var (
	// A service that keeps data, and the kinds in it that do.
	dataServices = []string{
		"rds", "docdb", "neptune", "redshift", "elasticache", "memorydb", "opensearch", "elasticsearch", "msk", "mq",
		"sql", "mssql", "mysql", "postgresql", "dbforpostgresql", "dbformysql", "cosmosdb", "documentdb", "redis", "cache",
		"alloydb", "spanner", "bigtable", "filestore", "storage", "keyvault", "kms", "ecr", "artifactregistry",
	}
	dataServiceKinds = []string{"Instance", "Cluster", "Server", "Account", "Domain", "Group", "Cache", "Redis", "Broker", "Container", "Share", "Key", "Vault", "Repository"}
	dataKinds        = []string{
		"Bucket", "BucketV2", "Database", "DatabaseInstance", "DatabaseCluster", "DbInstance", "DbCluster", "Table", "Dataset", "Volume", "VolumeClaim",
		"Disk", "FileSystem", "Snapshot", "Queue", "Stream", "Secret", "UserPool", "LogGroup", "StatefulSet", "CustomResourceDefinition",
	}
	notData = []string{"RouteTable", "SubnetGroup", "ParameterGroup", "OptionGroup", "SecurityGroup"}
)

// HoldsData reports whether a resource is of a type whose deletion loses data. It goes by the type's name.
func HoldsData(urn snapshot.URN) bool {
	typ := urn.Parts().Type
	_, rest, _ := strings.Cut(typ, ":")
	service := rest[:max(0, strings.IndexAny(rest, "/:"))]
	endsIn := func(kinds []string) bool {
		return slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasSuffix(typ, kind) })
	}
	return (endsIn(dataKinds) || typ == "kubernetes:core/v1:Namespace" || slices.Contains(dataServices, service) && endsIn(dataServiceKinds)) && !endsIn(notData)
}
