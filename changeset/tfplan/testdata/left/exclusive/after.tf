resource "terraform_data" "server" {
  input = "192.0.2.1"
}

resource "aws_route53_records_exclusive" "all" {
  zone_id = "Z0000000EXAMPLE"

  resource_record_set {
    name = "www.example.com"
    type = "A"
    ttl  = 300
    resource_records {
      value = terraform_data.server.output
    }
  }

  resource_record_set {
    name           = "*.example.com"
    type           = "A"
    set_identifier = "eu"
    geolocation {
      continent_code = "EU"
    }
    alias_target {
      dns_name               = "web-1234567890.eu-west-1.elb.amazonaws.com"
      hosted_zone_id         = "Z32O12XQLNTSW2"
      evaluate_target_health = false
    }
  }
}

resource "aws_route53_record" "api" {
  zone_id = "Z0000000EXAMPLE"
  name    = "api"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
