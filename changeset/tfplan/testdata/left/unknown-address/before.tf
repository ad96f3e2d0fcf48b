resource "aws_route53_record" "blue" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "www"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.1"]
  set_identifier = "blue"
  weighted_routing_policy {
    weight = 1
  }
}

resource "aws_route53_record" "green" {
  zone_id        = "Z0000000EXAMPLE"
  name           = "www"
  type           = "A"
  ttl            = 300
  records        = ["192.0.2.2"]
  set_identifier = "green"
  weighted_routing_policy {
    weight = 1
  }
}
