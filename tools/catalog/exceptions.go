package main

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// exception is a fact about one input that the typings do not show.
type exception struct {
	token, input string
	shape        catalog.Shape
	// from marks a From: default.
	from bool
	// never marks an input that a rule finds but the provider does not autoname.
	never bool
	// disabledBy is a conflicting input that the typings do not mark.
	disabledBy string
	// until is the last major that the exception applies to; 0 is no bound.
	until int
}

func (e exception) matches(r resource, major int) bool {
	isInRange := e.until == 0 || major <= e.until
	if e.token != r.token || !isInRange {
		return false
	}
	return r.args.defaultable(e.input) && (e.disabledBy == "" || r.args.defaultable(e.disabledBy))
}

// apply replaces whatever a rule found for the input.
func (e exception) apply(r resource, fields []catalog.Field) []catalog.Field {
	fields = slices.DeleteFunc(fields, func(f catalog.Field) bool { return f.Input == e.input })
	if e.never {
		return fields
	}
	f := catalog.Field{Input: e.input, Shape: e.shape, NeedsListing: e.from, DisabledBy: conflicts(r.args, e.input)}
	if e.disabledBy != "" {
		f.DisabledBy = append(f.DisabledBy, e.disabledBy)
	}
	return append(fields, f)
}

// exceptions are model-derived from the providers' source.
var exceptions = []exception{
	// Inputs other than name.
	{token: "aws:cloudwatch/eventTarget:EventTarget", input: "targetId"},
	{token: "aws:codedeploy/deploymentConfig:DeploymentConfig", input: "deploymentConfigName", from: true},
	{token: "aws:ec2/keyPair:KeyPair", input: "keyName"},
	{token: "aws:efs/fileSystem:FileSystem", input: "creationToken"},
	{token: "aws:eks/fargateProfile:FargateProfile", input: "fargateProfileName"},
	{token: "aws:eks/nodeGroup:NodeGroup", input: "nodeGroupName"},
	{token: "aws:elasticache/cluster:Cluster", input: "clusterId"},
	{token: "aws:elasticache/replicationGroup:ReplicationGroup", input: "replicationGroupId"},
	{token: "aws:elasticsearch/domain:Domain", input: "domainName"},
	{token: "aws:lambda/permission:Permission", input: "statementId"},
	{token: "aws:mq/broker:Broker", input: "brokerName"},
	{token: "aws:msk/cluster:Cluster", input: "clusterName"},
	{token: "aws:msk/serverlessCluster:ServerlessCluster", input: "clusterName"},
	{token: "aws:opensearch/domain:Domain", input: "domainName"},
	{token: "aws:rds/instance:Instance", input: "identifier", shape: catalog.ResizedHex},
	{token: "aws:s3/bucket:Bucket", input: "bucket"},
	{token: "aws:s3/bucketObject:BucketObject", input: "key", shape: catalog.Plain, from: true},
	{token: "aws:s3/bucketObjectv2:BucketObjectv2", input: "key", shape: catalog.Plain, from: true},
	{token: "aws:s3/bucketV2:BucketV2", input: "bucket"},
	{token: "gcp:dataproc/metastoreService:MetastoreService", input: "serviceId"},
	{token: "gcp:organizations/iAMCustomRole:IAMCustomRole", input: "roleId"},
	{token: "gcp:organizations/project:Project", input: "projectId"},
	{token: "gcp:projects/iAMCustomRole:IAMCustomRole", input: "roleId"},
	{token: "gcp:secretmanager/secret:Secret", input: "secretId"},
	{token: "gcp:serviceaccount/account:Account", input: "accountId"},
	{token: "google-native:cloudkms/v1:CryptoKey", input: "cryptoKeyId"},
	{token: "google-native:cloudkms/v1:EkmConnection", input: "ekmConnectionId"},
	{token: "google-native:cloudkms/v1:ImportJob", input: "importJobId"},
	{token: "google-native:cloudkms/v1:KeyRing", input: "keyRingId"},

	// Names with their own default or shape.
	{token: "aws:appsync/dataSource:DataSource", input: "name", from: true},
	{token: "aws:appsync/function:Function", input: "name", from: true},
	{token: "aws:athena/database:Database", input: "name", from: true},
	{token: "aws:glue/catalogDatabase:CatalogDatabase", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:glue/catalogTable:CatalogTable", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:iot/topicRule:TopicRule", input: "name", shape: catalog.Plain},
	{token: "aws:lex/bot:Bot", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:lex/botAlias:BotAlias", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:lex/intent:Intent", input: "name", shape: catalog.Letters, from: true},
	{token: "aws:lex/slotType:SlotType", input: "name", shape: catalog.Letters, from: true},
	{token: "azure:sentinel/alertRuleAnomalyBuiltIn:AlertRuleAnomalyBuiltIn", input: "name", disabledBy: "displayName"},
	{token: "gcp:organizations/project:Project", input: "name", shape: catalog.Plain},

	// The database's name, which is not the instance's.
	{token: "aws:rds/instance:Instance", input: "name", never: true},
	// Terraform makes up a GUID, which only the outputs hold.
	{token: "azure:authorization/assignment:Assignment", input: "name", never: true},
	{token: "azure:role/assignment:Assignment", input: "name", never: true},
	// An output in 6 and an input by the end of 7, so a release of 7 may be either.
	{token: "gcp:storage/transferJob:TransferJob", input: "name", never: true, until: 7},
}
