// Package rule lists the IDs that problems and warnings carry. docs/rules.md
// explains each one, and a test keeps the two lists equal.
package rule

// Names.
const (
	NameEmpty      = "name-empty"
	NameEmptyLabel = "name-empty-label"
	NameEscape     = "name-escape-in"
	NameLength     = "name-length"
	NameInZone     = "name-in-zone"
	ZoneName       = "zone-name"
)

// Sets and values.
const (
	SetType    = "set-type"
	SetShape   = "set-shape"
	SetText    = "set-text"
	SetTTL     = "set-ttl"
	SetNoTTL   = "set-no-ttl"
	ValueEmpty = "value-empty"
	ValueSize  = "value-size"
	TypeA      = "type-a"
	TypeAAAA   = "type-aaaa"
	TypeHost   = "type-host"
	TypeMX     = "type-mx"
	TypeSRV    = "type-srv"
	TypeSOA    = "type-soa"
	TypeCAA    = "type-caa"
	TypeNAPTR  = "type-naptr"
	TypeDS     = "type-ds"
	TypeTLSA   = "type-tlsa"
	TypeSSHFP  = "type-sshfp"
	TypeSVCB   = "type-svcb"
	TXTQuoted  = "txt-quoted"
	TXTEscape  = "txt-escape"
)

// Aliases.
const (
	AliasShape        = "alias-shape"
	AliasTypes        = "alias-types"
	AliasZoneID       = "alias-zone-id"
	AliasZoneMatch    = "alias-zone-match"
	AliasTargetExists = "alias-target-exists"
	AliasLoop         = "alias-loop"
)

// Routing policies.
const (
	PolicyOne        = "policy-one"
	PolicyTypes      = "policy-types"
	PolicyMax        = "policy-max"
	WeightedRange    = "weighted-range"
	WeightedTTL      = "weighted-ttl"
	LatencySlot      = "latency-slot"
	FailoverRole     = "failover-role"
	FailoverSlot     = "failover-slot"
	FailoverHealth   = "failover-health"
	GeoFields        = "geo-fields"
	GeoSlot          = "geo-slot"
	GeoproxFields    = "geoprox-fields"
	GeoproxSlot      = "geoprox-slot"
	MultivalueLimits = "multivalue-limits"
	CIDRFields       = "cidr-fields"
	AZFields         = "az-fields"
	HealthCheck      = "health-check"
	TrafficPolicy    = "traffic-policy"
)

// Coexistence.
const (
	GroupOnePolicy = "group-one-policy"
	CNAMEExclusive = "cname-exclusive"
	CNAMEApex      = "cname-apex"
	NSWildcard     = "ns-wildcard"
	KeyTwice       = "key-twice"
)

// Batches and zone features.
const (
	LimitElements = "limit-elements"
	LimitChars    = "limit-chars"
	LimitComment  = "limit-comment"
	LimitZone     = "limit-zone"
	Protection    = "protection"
	Guardrail     = "guard-optional"
)

// Doubts, which are only ever warnings.
const (
	OpenSoftRules  = "open-soft-rules"
	OpenSiblingTTL = "open-sibling-ttl"
	OpenSlots      = "open-slots"
	OpenLoops      = "open-loops"
	ListedOddly    = "listed-oddly"
)

// The library's own safeguards.
const (
	EmptyDesired  = "safe-empty-desired"
	MassRemoval   = "safe-mass-removal"
	ApexValues    = "safe-apex-values"
	DanglingAlias = "safe-dangling-alias"
	Dualstack     = "safe-dualstack"
	WildcardGap   = "safe-wildcard-gap"
	NotOwned      = "not-owned"
	Option        = "option"
	Dependency    = "skip-dependency"
	Irreversible  = "irreversible"
	ValueChanged  = "preview-value-changed"
	Unforeseen    = "preview-unforeseen"
)
