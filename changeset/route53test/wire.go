package route53test

import (
	"encoding/xml"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// This file has the XML documents. An SDK type is used as it is where its fields
// have the names of the elements.

// input has the elements of every operation's request body.
type input struct {
	XMLName xml.Name

	Name, CallerReference string
	HostedZoneConfig      zoneConfig
	VPC                   *types.VPC
	ChangeGuardrails      []types.ChangeGuardrail `xml:"ChangeGuardrails>ChangeGuardrail"`

	DelegationSetID                                    string `xml:"DelegationSetId"`
	Comment                                            *string
	DryRun                                             bool
	EnableAcceleratedRecovery, EnablePublicDNSFallback *bool

	ChangeBatch changeBatch

	// CreateHealthCheck has the settings in an element, and UpdateHealthCheck bare.
	HealthCheckConfig *healthCheckConfig
	healthCheckConfig
	HealthCheckVersion *int64
	ResetElements      []types.ResettableElementName `xml:"ResetElements>ResettableElementName"`

	AddTags       *struct{ Tag []types.Tag }
	RemoveTagKeys *struct{ Key []string }
	ResourceIDs   []string `xml:"ResourceIds>ResourceId"`

	NewProtections []types.ResourceRecordSetProtection `xml:"Protections>ResourceRecordSetProtectionConfig"`
	OldProtections []types.ResourceRecordSetProtection `xml:"Protections>ResourceRecordSetProtectionKey"`
}

// reply has the elements of every operation's response. Lists are behind
// pointers because encoding/xml writes the parent element of a nil slice.
type reply struct {
	HostedZone     *hostedZone
	HostedZones    *[]hostedZone `xml:"HostedZones>HostedZone"`
	ChangeInfo     *changeInfo
	DelegationSet  *delegationSet
	VPC            *types.VPC
	VPCs           *[]types.VPC `xml:"VPCs>VPC"`
	Limit          *types.HostedZoneLimit
	Count          *int
	RecordSets     *[]recordSet                         `xml:"ResourceRecordSets>ResourceRecordSet"`
	Protections    *[]types.ResourceRecordSetProtection `xml:"ResourceRecordSetProtections>ResourceRecordSetProtection"`
	TagSet         *tagSet                              `xml:"ResourceTagSet"`
	TagSets        *[]tagSet                            `xml:"ResourceTagSets>ResourceTagSet"`
	Summaries      *[]types.HostedZoneSummary           `xml:"HostedZoneSummaries>HostedZoneSummary"`
	DNSSEC         *types.DNSSECStatus                  `xml:"Status"`
	KeySigningKeys *struct{}
	HealthCheck    *healthCheck
	HealthChecks   *[]healthCheck `xml:"HealthChecks>HealthCheck"`
	paging

	// created is the path of a new resource, for the Location header.
	created string
}

type paging struct {
	IsTruncated          *bool
	MaxItems             int    `xml:",omitempty"`
	Marker, NextMarker   string `xml:",omitempty"`
	DNSName, NextDNSName string `xml:",omitempty"`
	HostedZoneID         string `xml:"HostedZoneId,omitempty"`
	NextHostedZoneID     string `xml:"NextHostedZoneId,omitempty"`
	NextRecordName       *string
	NextRecordType       types.RRType `xml:",omitempty"`
	NextRecordIdentifier *string
	NextToken            string `xml:",omitempty"`
}

type hostedZone struct {
	ID                     string `xml:"Id"`
	Name, CallerReference  string
	Config                 zoneConfig
	ResourceRecordSetCount int
	Guardrails             []types.ChangeGuardrail         `xml:"Features>ChangeGuardrails>ChangeGuardrail"`
	AcceleratedRecovery    types.AcceleratedRecoveryStatus `xml:"Features>AcceleratedRecoveryStatus,omitempty"`
	PublicDNSFallback      types.FeatureStatus             `xml:"Features>PublicDNSFallbackStatus,omitempty"`
	LinkedService          *types.LinkedService
}

type delegationSet struct {
	ID          string   `xml:"Id,omitempty"`
	NameServers []string `xml:"NameServers>NameServer"`
}

// healthCheckConfig is the SDK's type, as recordSet is.
type healthCheckConfig struct {
	types.HealthCheckConfig
	EndpointType                 types.EndpointType                 `xml:",omitempty"`
	InsufficientDataHealthStatus types.InsufficientDataHealthStatus `xml:",omitempty"`
	ChildHealthChecks            *struct{ ChildHealthCheck []string }
	Regions                      *struct{ Region []types.HealthCheckRegion }
}

type zoneConfig struct {
	Comment        string `xml:",omitempty"`
	PrivateZone    bool
	HostedZoneTier types.HostedZoneTier
}

type changeInfo struct {
	ID          string `xml:"Id"`
	Status      types.ChangeStatus
	SubmittedAt time.Time
	Comment     *string
}

type tagSet struct {
	ResourceType types.TagResourceType
	ResourceID   string      `xml:"ResourceId"`
	Tags         []types.Tag `xml:"Tags>Tag"`
}

type changeBatch struct {
	Comment *string
	Changes []struct {
		Action            types.ChangeAction
		ResourceRecordSet *recordSet
	} `xml:"Changes>Change"`
}

func (b changeBatch) sdk() types.ChangeBatch {
	batch := types.ChangeBatch{Comment: b.Comment}
	for _, c := range b.Changes {
		batch.Changes = append(batch.Changes, types.Change{Action: c.Action, ResourceRecordSet: c.ResourceRecordSet.sdk()})
	}
	return batch
}

// recordSet is the SDK's type, but for the fields that it cannot carry as they
// are. Of two fields with one name, encoding/xml uses the outer.
type recordSet struct {
	types.ResourceRecordSet
	Failover        types.ResourceRecordSetFailover `xml:",omitempty"`
	Region          types.ResourceRecordSetRegion   `xml:",omitempty"`
	ResourceRecords *recordList
}

type recordList struct{ ResourceRecord []types.ResourceRecord }

func wireSet(set types.ResourceRecordSet) recordSet {
	wire := recordSet{ResourceRecordSet: set, Failover: set.Failover, Region: set.Region}
	if set.ResourceRecords != nil {
		wire.ResourceRecords = &recordList{set.ResourceRecords}
	}
	return wire
}

func (w *recordSet) sdk() *types.ResourceRecordSet {
	if w == nil {
		return nil
	}
	set := w.ResourceRecordSet
	set.Failover, set.Region = w.Failover, w.Region
	if w.ResourceRecords != nil {
		// An empty element must stay apart from none, since it is rejected.
		set.ResourceRecords = append([]types.ResourceRecord{}, w.ResourceRecords.ResourceRecord...)
	}
	return &set
}
