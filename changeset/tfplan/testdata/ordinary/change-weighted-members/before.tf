resource "aws_route53_record" "www" {
  for_each = {
    a = { ip = "192.0.2.1", weight = 10 }
    b = { ip = "192.0.2.2", weight = 10 }
  }

  zone_id        = "Z0000000EXAMPLE"
  name           = "www"
  type           = "A"
  ttl            = 300
  records        = [each.value.ip]
  set_identifier = each.key
  weighted_routing_policy {
    weight = each.value.weight
  }
}
