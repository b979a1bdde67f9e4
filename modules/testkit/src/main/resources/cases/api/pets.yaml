openapi: 3.0.3
info:
  title: Pets
  version: "1"
servers:
  - url: http://127.0.0.1:1/{version}
    variables:
      version:
        default: v2
security:
  - apiKey: []
paths:
  /pets/{petId}:
    parameters:
      - &id
        name: petId
        in: path
        required: true
    get:
      operationId: getPet
      tags: [pets]
      parameters:
        - {name: fields, in: query, required: true, schema: {default: "name,age"}}
        - {name: verbose, in: query}
        - $ref: "http://127.0.0.1:1/remote.yaml#/Trace"
    put:
      summary: Replace a pet
      tags: [pets]
      parameters: [*id]
      security: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Pet"
components:
  securitySchemes:
    apiKey: {type: apiKey, in: header, name: X-Pets}
  schemas:
    Pet:
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, example: Rex}
        price: {type: number, example: 10.50}
        mother:
          $ref: "#/components/schemas/Pet"
