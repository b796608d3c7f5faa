"""Model-written class lists, laid out as each gradebook's own documents describe its export."""

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (88),Current Score,Final Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,(read only),(read only)
"Byron, Ada",41,007,abyron,Monday,18.50,92.50,92.50
"Li, Bo",42,008,bli,Monday,,,0.00
"Student, Test",49,,5f2b9c,Monday,,,0.00
"""
BLACKBOARD = """\ufeff"Last Name","First Name","Username","Student ID","Availability","Essay [Total Pts: 20 Score] |88"
"Byron","Ada","abyron","007","Yes","18.50"
"Li","Bo","bli","008","Yes",""
"Ray_PreviewUser","Jo","jray_previewuser","","Yes",""
"""
BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,Essay Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator
#007,Byron,Ada,18.5,#
#008,Li,Bo,,#
"""
MOODLE = """Prénom;Nom de famille;"Numéro d’identification";"Adresse de courriel";"Devoir: Essai (Brut)"
Ada;Byron;007;ada@example.edu;18,50
Bo;Li;;bo@example.edu;-
"""
WORKSHEET = """ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Bewertung kann geändert werden"
Teilnehmer/in31,"Ada Byron",ada@example.edu,"Keine Abgabe",,"100,00",Ja
Teilnehmer/in32,"Bo Li",bo@example.edu,"Keine Abgabe",,"100,00",Ja
"""
