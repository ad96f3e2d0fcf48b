resource "aws_route53_record" "weighted" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "weighted"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "zero"
  weighted_routing_policy {
    weight = 0
  }
}

resource "aws_route53_record" "latency" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "latency"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "eu"
  latency_routing_policy {
    region = "eu-west-1"
  }
}

resource "aws_route53_record" "failover" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "failover"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "spare"
  failover_routing_policy {
    type = "SECONDARY"
  }
}

resource "aws_route53_record" "country" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "geo"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "ca"
  geolocation_routing_policy {
    country     = "US"
    subdivision = "CA"
  }
}

resource "aws_route53_record" "continent" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "geo"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "eu"
  geolocation_routing_policy {
    continent = "EU"
  }
}

resource "aws_route53_record" "region" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "near"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "region"
  geoproximity_routing_policy {
    aws_region = "us-east-1"
  }
}

resource "aws_route53_record" "point" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "near"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "point"
  geoproximity_routing_policy {
    bias = -5
    coordinates {
      latitude  = "49.22"
      longitude = "-74.01"
    }
  }
}

resource "aws_route53_record" "cidr" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "cidr"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "office"
  cidr_routing_policy {
    collection_id = "11111111-1111-4111-8111-111111111111"
    location_name = "*"
  }
}

resource "aws_route53_record" "multivalue" {
  zone_id                          = "Z0000000EXAMPLE"
  name                             = "multivalue"
  type                             = "A"
  ttl                              = 300
  records                          = ["192.0.2.1"]
  set_identifier                   = "one"
  multivalue_answer_routing_policy = true
}
