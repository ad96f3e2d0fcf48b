// Package rule lists the IDs that problems and warnings carry. docs/rules.md
// explains each one, with its evidence.
package rule

// An ID names a rule, such as "weighted-ttl". IDs are stable.
type ID string

// Names and zones.
const (
	NameEmpty      ID = "name-empty"
	NameEmptyLabel ID = "name-empty-label"
	NameEscape     ID = "name-escape-in"
	NameLength     ID = "name-length"
	NameInZone     ID = "name-in-zone"
	ZoneName       ID = "zone-name"
)

// Sets and values.
const (
	SetType    ID = "set-type"
	SetShape   ID = "set-shape"
	SetText    ID = "set-text"
	SetTTL     ID = "set-ttl"
	SetNoTTL   ID = "set-no-ttl"
	ValueEmpty ID = "value-empty"
	ValueSize  ID = "value-size"
	TypeA      ID = "type-a"
	TypeAAAA   ID = "type-aaaa"
	TypeHost   ID = "type-host"
	TypeMX     ID = "type-mx"
	TypeSRV    ID = "type-srv"
	TypeSOA    ID = "type-soa"
	TypeCAA    ID = "type-caa"
	TypeNAPTR  ID = "type-naptr"
	TypeDS     ID = "type-ds"
	TypeTLSA   ID = "type-tlsa"
	TypeSSHFP  ID = "type-sshfp"
	TypeSVCB   ID = "type-svcb"
	TXTQuoted  ID = "txt-quoted"
	TXTEscape  ID = "txt-escape"
)

// Aliases.
const (
	AliasShape         ID = "alias-shape"
	AliasTypes         ID = "alias-types"
	AliasZoneID        ID = "alias-zone-id"
	AliasZoneMatch     ID = "alias-zone-match"
	AliasServiceDomain ID = "alias-service-domain"
	AliasTargetExists  ID = "alias-target-exists"
	AliasLoop          ID = "alias-loop"
)

// Routing policies.
const (
	PolicyOne         ID = "policy-one"
	PolicyTypes       ID = "policy-types"
	PolicyMax         ID = "policy-max"
	PolicyPrivate     ID = "policy-private"
	WeightedRange     ID = "weighted-range"
	WeightedTTL       ID = "weighted-ttl"
	LatencySlot       ID = "latency-slot"
	FailoverRole      ID = "failover-role"
	FailoverSlot      ID = "failover-slot"
	FailoverHealth    ID = "failover-health"
	GeoFields         ID = "geo-fields"
	GeoCodes          ID = "geo-codes"
	GeoSlot           ID = "geo-slot"
	GeoproxFields     ID = "geoprox-fields"
	GeoproxSlot       ID = "geoprox-slot"
	MultivalueLimits  ID = "multivalue-limits"
	CIDRFields        ID = "cidr-fields"
	AZFields          ID = "az-fields"
	HealthCheck       ID = "health-check"
	HealthCheckSimple ID = "health-check-simple"
	TrafficPolicy     ID = "traffic-policy"
)

// Coexistence.
const (
	GroupOnePolicy ID = "group-one-policy"
	CNAMEExclusive ID = "cname-exclusive"
	CNAMEApex      ID = "cname-apex"
	DSApex         ID = "ds-apex"
	SOABelowApex   ID = "soa-below-apex"
	NSWildcard     ID = "ns-wildcard"
	KeyTwice       ID = "key-twice"
)

// Changes that are asked for by name.
const (
	ChangeShape  ID = "change-shape"
	DeleteExact  ID = "delete-exact"
	CreateExists ID = "create-exists"
	ApexStays    ID = "apex-stays"
)

// Batches and zone features.
const (
	LimitElements  ID = "limit-elements"
	LimitChars     ID = "limit-chars"
	LimitChanges   ID = "limit-changes"
	LimitComment   ID = "limit-comment"
	LimitZone      ID = "limit-zone"
	Protection     ID = "protection"
	GuardAlways    ID = "guard-always"
	Guardrail      ID = "guard-optional"
	LinkedService  ID = "linked-service"
	ServiceRefused ID = "service-refused" // Route 53 rejected the change, and package live skipped its name.
	NameWanted     ID = "name-wanted"
)

// Doubts, which are only ever warnings.
const (
	OpenSoftRules  ID = "open-soft-rules"
	OpenSiblingTTL ID = "open-sibling-ttl"
	OpenSlots      ID = "open-slots"
	OpenLoops      ID = "open-loops"
	ListedOddly    ID = "listed-oddly"
)

// What stops resolving. These are only ever warnings.
const (
	AnswerHidden        ID = "answer-hidden"
	AnswerNoHost        ID = "answer-no-host"
	AnswerDoubledZone   ID = "answer-doubled-zone"
	AnswerNoDefault     ID = "answer-no-default"
	AnswerWildcardEnded ID = "answer-wildcard-ended"
	AnswerHostCNAME     ID = "answer-host-cname"
	AnswerNotAHost      ID = "answer-not-a-host"
	MailSPFTwice        ID = "mail-spf-twice"
	MailSPFType         ID = "mail-spf-type"
	MailDMARCTwice      ID = "mail-dmarc-twice"
	MailDKIMSplit       ID = "mail-dkim-split"
	ACMValidation       ID = "acm-validation"
	OwnerMark           ID = "owner-mark"
)

// Several zones together.
const (
	DelegationMismatch ID = "delegation-mismatch"
	DelegationMissing  ID = "delegation-missing"
	DelegationCached   ID = "delegation-cached"
	ZoneOrder          ID = "zone-order"
	AnswerNotMoved     ID = "answer-not-moved"
)

// The library's own safeguards.
const (
	EmptyDesired  ID = "safe-empty-desired"
	MassRemoval   ID = "safe-mass-removal"
	ApexValues    ID = "safe-apex-values"
	DanglingAlias ID = "safe-dangling-alias"
	Dualstack     ID = "safe-dualstack"
	WildcardGap   ID = "safe-wildcard-gap"
	NotOwned      ID = "not-owned"
	LeftOut       ID = "left-out"
	NoRemovals    ID = "no-removals"
	Option        ID = "option"
	PatternUnused ID = "pattern-unused"
	Dependency    ID = "skip-dependency"
	Irreversible  ID = "irreversible"
	PlanOrder     ID = "plan-order"
	ValueChanged  ID = "preview-value-changed"
	Unforeseen    ID = "preview-unforeseen"
)
