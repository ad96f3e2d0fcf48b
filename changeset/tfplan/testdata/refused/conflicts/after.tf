resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "clash" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "CNAME"
  ttl     = 300
  records = ["a.example.net"]
}

resource "aws_route53_record" "again" {
  zone_id = "Z0000000EXAMPLE"
  name    = "kept"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "kept" {
  zone_id = "Z0000000EXAMPLE"
  name    = "kept"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "apex" {
  zone_id = "Z0000000EXAMPLE"
  name    = ""
  type    = "CNAME"
  ttl     = 300
  records = ["a.example.net"]
}

resource "aws_route53_record" "lost" {
  zone_id = "Z0000000EXAMPLE"
  name    = "lost"
  type    = "A"
  alias {
    name                   = "nowhere.example.com"
    zone_id                = "Z0000000EXAMPLE"
    evaluate_target_health = false
  }
}

resource "aws_route53_record" "outside" {
  zone_id = "Z0000000EXAMPLE"
  name    = "myexample.com"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
