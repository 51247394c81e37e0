<?xml version="1.0" encoding="UTF-8"?>
<Layout>
  <Window Name="Bar" Z="1">
    <Label Name="Gold" X="20" Y="10"/>
    <Button Name="Buy" X="200" Y="10" Text="Starter pack"/>
  </Window>
  <Window Name="Lobby">
    <Button Name="Join" X="400" Y="300" Text="Join"/>
  </Window>
  <Window Name="Table" Visible="false">
    <Label Name="Round" X="400" Y="40"/>
    <Row>
      <Label Name="Card1" X="300" Y="300"/>
      <Label Name="Card2" X="500" Y="300"/>
    </Row>
    <Button Name="Reveal" X="400" Y="500" Text="Reveal"/>
    <Window Name="Result" Visible="false" Z="2">
      <Label Name="Winner" X="400" Y="200"/>
    </Window>
  </Window>
</Layout>
